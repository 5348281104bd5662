package dev.millrace.file.parse;

import static java.util.Objects.requireNonNull;

import dev.millrace.sdk.parser.Content;
import dev.millrace.sdk.text.Lines;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** Finds the line of an offset. Only rejects and errors need one, so nothing else pays for counting. Threads may share it. */
final class LineCounter {
    private static final int BLOCK_BYTES = 64 << 10;
    private static final int BYTES_BETWEEN_MARKS = 1 << 20;
    private static final int BYTES_BETWEEN_ANSWERS = 8 << 10;

    private final NavigableMap<Long, Long> lineAtOffset = new TreeMap<>(Map.of(0L, 1L));

    synchronized long lineAt(Content content, long offset) {
        Map.Entry<Long, Long> known = requireNonNull(lineAtOffset.floorEntry(offset));
        long line = known.getValue();
        long marked = known.getKey();
        for (long from = marked; from < offset; ) {
            // With the byte before, to tell the second half of a CRLF.
            int before = from > 0 ? 1 : 0;
            int length = (int) Math.min(BLOCK_BYTES, offset - from);
            line += count(content.read(from - before, before + length), before);
            from += length;
            if (from - marked >= (from == offset ? BYTES_BETWEEN_ANSWERS : BYTES_BETWEEN_MARKS)) {
                lineAtOffset.put(from, line);
                marked = from;
            }
        }
        return line;
    }

    private static int count(byte[] text, int from) {
        int count = 0;
        for (int at = Lines.nextBreak(text, from, text.length);
                at < text.length;
                at = Lines.nextBreak(text, at + 1, text.length)) {
            count += text[at] == '\n' && at > 0 && text[at - 1] == '\r' ? 0 : 1;
        }
        return count;
    }
}
