package dev.millrace.file.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.file.disk.Fingerprint;
import dev.millrace.file.parse.ParsedFile;
import dev.millrace.sdk.parser.Content;
import dev.millrace.sdk.parser.ParserFactory;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.LongSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The content that a table was given before. Each file leaves the size and checksums of its content, and its place. */
final class History {
    private static final Pattern CONTENT = Pattern.compile("file1:(\\d{1,18}):(\\p{XDigit}{1,16}):(\\d{1,18}):(.*)");
    private static final int BLOCK_BYTES = 64 << 10;

    private final Set<String> entries;
    // By size, and then by checksums.
    private final NavigableMap<Long, Map<Long, List<Known>>> bySize = new TreeMap<>();

    /**
     * Some content of a known size.
     *
     * @param earlier whether an earlier run loaded it, rather than this one
     */
    private record Known(long checksums, String part, LongSupplier records, boolean earlier) {}

    /**
     * How much of a file the table gets from elsewhere.
     *
     * @param bytes the length of its longest start that it does
     * @param whole whether that is all of it
     */
    record Overlap(long bytes, long records, boolean whole) {
        static final Overlap NONE = new Overlap(0, 0, false);
    }

    History(Set<String> entries) {
        this.entries = entries;
        for (String entry : entries) {
            Matcher match = CONTENT.matcher(entry);
            if (match.matches()) {
                long records = Long.parseLong(match.group(3));
                add(
                        Long.parseLong(match.group(1)),
                        new Known(Long.parseUnsignedLong(match.group(2), 16), match.group(4), () -> records, true));
            }
        }
    }

    private void add(long size, Known content) {
        bySize.computeIfAbsent(size, unseen -> new HashMap<>())
                .computeIfAbsent(content.checksums(), unseen -> new ArrayList<>(1))
                .add(content);
    }

    /** Notes a file that this run has, so that another which only adds to it is read from where it ends. */
    void expect(ParsedFile file) {
        Fingerprint whole = file.fingerprint();
        add(whole.size(), new Known(whole.checksums(), partOf(file), file::count, false));
    }

    static String contentEntry(ParsedFile file, long records) {
        return "file1:" + file.fingerprint() + ":" + records + ":" + partOf(file);
    }

    static String placeEntry(Member member) {
        return "place1:" + UUID.nameUUIDFromBytes(member.source().identity().getBytes(UTF_8)) + ":"
                + partOf(member.file());
    }

    /** One sheet of a workbook says nothing about another. */
    private static String partOf(ParsedFile file) {
        return URLEncoder.encode(file.outline().layout().part(), UTF_8);
    }

    boolean has(String entry) {
        return entries.contains(entry);
    }

    Overlap overlap(ParsedFile file) {
        if (bySize.isEmpty()) {
            return Overlap.NONE;
        }
        String part = partOf(file);
        Fingerprint whole = file.fingerprint();
        Optional<Known> same =
                find(bySize.getOrDefault(whole.size(), Map.of()), whole, part).filter(Known::earlier);
        if (same.isPresent()) {
            return new Overlap(whole.size(), same.get().records().getAsLong(), true);
        }
        boolean canGrow = file.document().nature() != ParserFactory.Nature.INDEXED;
        long start = file.document().encoding().isUtf8()
                ? Math.min(file.outline().layout().start(), whole.size())
                : 0;
        Overlap stored = canGrow
                ? file.withStored(
                        content -> longestStart(content, bySize.subMap(start, false, whole.size(), false), part))
                : Overlap.NONE;
        return stored.bytes() == 0 ? stored : new Overlap(file.textOffset(stored.bytes()), stored.records(), false);
    }

    private static Overlap longestStart(
            Content content, NavigableMap<Long, Map<Long, List<Known>>> candidates, String part) {
        Fingerprint start = new Fingerprint();
        Map.Entry<Long, Known> longest = null;
        long offset = 0;
        byte[] block = {};
        for (Map.Entry<Long, Map<Long, List<Known>>> candidate : candidates.entrySet()) {
            while (start.size() < candidate.getKey()) {
                if (start.size() == offset + block.length) {
                    offset = start.size();
                    block = content.read(offset, (int) Math.min(BLOCK_BYTES, candidates.lastKey() - offset));
                }
                start.offer(offset, block, 0, (int) Math.min(block.length, candidate.getKey() - offset));
            }
            Optional<Known> known = find(candidate.getValue(), start, part);
            longest = known.isPresent() ? Map.entry(candidate.getKey(), known.get()) : longest;
        }
        return longest == null
                ? Overlap.NONE
                : new Overlap(longest.getKey(), longest.getValue().records().getAsLong(), false);
    }

    private static Optional<Known> find(Map<Long, List<Known>> ofSize, Fingerprint content, String part) {
        return ofSize.getOrDefault(content.checksums(), List.of()).stream()
                .filter(known -> known.part().equals(part))
                .findFirst();
    }
}
