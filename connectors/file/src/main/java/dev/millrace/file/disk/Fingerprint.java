package dev.millrace.file.disk;

import java.util.Set;
import java.util.TreeSet;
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

    /** The name of the content so far. */
    public String text() {
        return "file1:" + size + ":" + Long.toHexString(first.getValue() << 32 | second.getValue());
    }

    /** The length of the longest proper start of the file that one of these fingerprints names, or 0 if none does. */
    public static long longestPrefix(TextFile file, Set<String> fingerprints) {
        Set<Long> sizes = new TreeSet<>();
        for (String fingerprint : fingerprints) {
            Matcher match = FORM.matcher(fingerprint);
            if (match.matches() && Long.parseLong(match.group(1)) < file.size()) {
                sizes.add(Long.valueOf(match.group(1)));
            }
        }
        Fingerprint prefix = new Fingerprint();
        long longest = 0;
        for (long size : sizes) {
            file.stream(prefix.size, size, prefix);
            longest = fingerprints.contains(prefix.text()) ? size : longest;
        }
        return longest;
    }
}
