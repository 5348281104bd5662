package dev.millrace.file.disk;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;

/**
 * Names content by its size and two checksums with unrelated polynomials. Processors compute both at memory speed, and
 * together they have 64 bits.
 */
public final class Fingerprint implements TextFile.BlockConsumer {
    private static final Pattern FORM = Pattern.compile("file1:(\\d{1,18}):.*");

    private final CRC32C first = new CRC32C();
    private final CRC32 second = new CRC32();
    private long size;

    @Override
    public void accept(byte[] block, int length) {
        first.update(block, 0, length);
        second.update(block, 0, length);
        size += length;
    }

    /** The name of the content so far. Whatever a reader adds to its end plays no part in {@link #longestPrefix}. */
    public String text() {
        return "file1:" + size + ":" + Long.toHexString(first.getValue() << 32 | second.getValue()) + ":";
    }

    /** The length of the longest start of the file that one of these fingerprints names, or 0 if none does. */
    public static long longestPrefix(TextFile file, Set<String> fingerprints) {
        Map<Long, List<String>> bySize = new TreeMap<>();
        for (String fingerprint : fingerprints) {
            Matcher match = FORM.matcher(fingerprint);
            if (match.matches() && Long.parseLong(match.group(1)) <= file.size()) {
                bySize.computeIfAbsent(Long.valueOf(match.group(1)), size -> new ArrayList<>())
                        .add(fingerprint);
            }
        }
        Fingerprint prefix = new Fingerprint();
        long longest = 0;
        for (Map.Entry<Long, List<String>> sized : bySize.entrySet()) {
            file.stream(prefix.size, sized.getKey(), prefix);
            if (isAmong(prefix.text(), sized.getValue())) {
                longest = prefix.size;
            }
        }
        return longest;
    }

    /** Whether one of these fingerprints names the same content as {@code text}. */
    public static boolean isAmong(String text, Collection<String> fingerprints) {
        return fingerprints.stream().anyMatch(fingerprint -> fingerprint.startsWith(text));
    }
}
