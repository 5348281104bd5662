package dev.millrace.file.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.file.disk.Fingerprint;
import dev.millrace.file.parse.ParsedFile;
import java.net.URLEncoder;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The content that a table was given before. Each file leaves the size and checksums of its content, and its place. */
final class History {
    private static final Pattern CONTENT = Pattern.compile("file1:((\\d{1,18}):\\p{XDigit}+):(\\d{1,18}):(.*)");

    private final Set<String> entries;
    private final NavigableSet<Long> sizes = new TreeSet<>();
    private final Map<String, Long> records = new HashMap<>();

    /**
     * How much of a file was loaded before.
     *
     * @param bytes the length of its longest start that was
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
                sizes.add(Long.valueOf(match.group(2)));
                records.put(match.group(1) + ":" + match.group(4), Long.valueOf(match.group(3)));
            }
        }
    }

    static String contentEntry(ParsedFile file, long records) {
        return "file1:" + file.fingerprint() + ":" + records + ":" + partOf(file);
    }

    /** One sheet of a workbook says nothing about another. */
    static String partOf(ParsedFile file) {
        return URLEncoder.encode(file.outline().layout().part(), UTF_8);
    }

    static String placeEntry(Member member) {
        return "place1:" + UUID.nameUUIDFromBytes(member.source().identity().getBytes(UTF_8)) + ":"
                + partOf(member.file());
    }

    boolean has(String entry) {
        return entries.contains(entry);
    }

    Overlap overlap(ParsedFile file) {
        return sizes.isEmpty()
                ? Overlap.NONE
                : file.with(content -> {
                    Fingerprint start = new Fingerprint();
                    Overlap longest = Overlap.NONE;
                    for (long size : sizes) {
                        if (!start.advance(content, size)) {
                            break;
                        }
                        Long count = records.get(start.text() + ":" + partOf(file));
                        longest = count == null ? longest : new Overlap(size, count, content.read(size, 1).length == 0);
                    }
                    return longest;
                });
    }
}
