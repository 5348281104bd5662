package dev.millrace.file.csv;

import dev.millrace.file.disk.TextFile;
import dev.millrace.sdk.batch.Batch;
import dev.millrace.sdk.error.MillraceException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Finds exact record boundaries. No place in a file shows whether it is inside quotes, so this has to start from the
 * top; it is several times faster than a {@link Tokenizer} because it stops only at quotes and line ends.
 */
final class Surveyor implements TextFile.BlockConsumer {
    private static final int LARGE_RECORD_BYTES = 1 << 20;

    private final TextFile file;
    private final Layout layout;
    private final long splitBytes;
    private final byte delimiter;
    private final int quote;
    private final long quotes;
    // Each runs to the end of the stretch until the next one is known.
    private final List<Portion> starts = new ArrayList<>();
    private int firstWithLargeRecord = -1;
    private long nextSplit;

    private long base;
    private byte lastByte;
    private byte secondLastByte;
    private boolean inQuotes;
    private long closingQuote = Long.MIN_VALUE;
    private long line;
    private long recordStart;
    private long recordLine;
    private long records;

    /** Prepares for the bytes of {@code stretch}, which must start at a record. */
    Surveyor(TextFile file, Layout layout, Portion stretch, long splitBytes) {
        this.file = file;
        this.layout = layout;
        this.splitBytes = splitBytes;
        delimiter = layout.dialect().delimiter();
        quote = layout.dialect().quote();
        quotes = ByteSearch.pattern(quote);
        base = stretch.from();
        line = stretch.line();
        recordStart = base;
        recordLine = line;
        nextSplit = base;
    }

    static Survey survey(TextFile file, Layout layout, Portion stretch, long splitBytes) {
        Surveyor surveyor = new Surveyor(file, layout, stretch, splitBytes);
        file.stream(stretch.from(), stretch.to(), surveyor);
        return surveyor.finish();
    }

    @Override
    public void accept(byte[] block, int length) {
        block[length] = '\n';
        for (int at = 0; at < length; ) {
            at = skipLine(block, at, length);
        }
        secondLastByte = byteBefore(block, length - 1);
        lastByte = block[length - 1];
        base += length;
        checkLength(base);
    }

    // A call for each line gets this compiled sooner, and only once, than one loop over the block would.
    private int skipLine(byte[] block, int from, int length) {
        for (int at = from; ; at++) {
            at = ByteSearch.find(block, at, quotes);
            if (at == length) {
                return at;
            }
            byte before = byteBefore(block, at);
            long offset = base + at;
            if (block[at] == quote) {
                if (inQuotes) {
                    closingQuote = offset;
                    inQuotes = false;
                } else {
                    inQuotes = before == delimiter
                            || offset == recordStart
                            || offset == closingQuote + 1
                            || (before == ' ' && followsSpacedDelimiter(block, at));
                }
            } else if (Dialect.isLineEnd(block[at])) {
                endLine(offset, block[at], before);
                return at + 1;
            }
        }
    }

    private byte byteBefore(byte[] block, int at) {
        return at == 0 ? lastByte : block[at - 1];
    }

    private boolean followsSpacedDelimiter(byte[] block, int at) {
        return layout.dialect().spaced() && (at == 0 ? secondLastByte : byteBefore(block, at - 1)) == delimiter;
    }

    private void endLine(long offset, byte letter, byte before) {
        boolean endsPair = letter == '\n' && before == '\r';
        line += endsPair ? 0 : 1;
        if (!inQuotes) {
            if (!endsPair) {
                endRecord(offset, before);
            }
            recordStart = offset + 1;
            recordLine = line;
        }
    }

    private void endRecord(long offset, byte last) {
        long length = offset - recordStart;
        if (recordStart >= nextSplit) {
            starts.add(new Portion(recordStart, file.size(), recordLine));
            nextSplit = recordStart + splitBytes;
        }
        if (length > LARGE_RECORD_BYTES) {
            checkLength(offset);
            gatherLargeRecords();
        }
        if (length >= layout.width() || !layout.skips(length, last)) {
            records++;
        }
    }

    /** Keeps all large records in one portion, so that memory holds one of them rather than one for each thread. */
    private void gatherLargeRecords() {
        if (firstWithLargeRecord < 0) {
            firstWithLargeRecord = starts.size() - 1;
        }
        starts.subList(firstWithLargeRecord + 1, starts.size()).clear();
    }

    private void checkLength(long offset) {
        if (offset - recordStart > Batch.MAX_RECORD_BYTES) {
            throw tooLong(file, recordLine, inQuotes || line > recordLine + 1);
        }
    }

    static MillraceException tooLong(TextFile file, long line, boolean quoted) {
        return new MillraceException(
                "The record on line " + line + " of " + file.name() + " is longer than the limit of "
                        + (Batch.MAX_RECORD_BYTES >> 20) + " MB. "
                        + (quoted
                                ? "It probably has an unclosed quote."
                                : "Check it for an unclosed quote or missing line ends."));
    }

    /** How many portions are known to their end, whatever follows. */
    int settled() {
        return firstWithLargeRecord < 0 ? Math.max(0, starts.size() - 1) : firstWithLargeRecord;
    }

    /** A portion that is settled, or any once the survey is finished. */
    Portion portion(int index) {
        long to = index + 1 < starts.size() ? starts.get(index + 1).from() : base;
        return new Portion(starts.get(index).from(), to, starts.get(index).line());
    }

    long records() {
        return records;
    }

    /** Ends the stretch after the bytes that were accepted. */
    Survey finish() {
        // With nothing to tell where the record was meant to end, rejecting it would take good lines along.
        if (inQuotes && line - recordLine > (Dialect.isLineEnd(lastByte) ? 1 : 0)) {
            throw new MillraceException("The record on line " + recordLine + " of " + file.name()
                    + " has an unclosed quote, which takes in every line after it. Close the quote, or use"
                    + " --from quote=none if quotes mean nothing in this file.");
        }
        Survey.Ending ending = Survey.Ending.AFTER_LINE_END;
        if (base > recordStart) {
            endRecord(base, lastByte);
            ending = inQuotes ? Survey.Ending.IN_QUOTES : Survey.Ending.IN_RECORD;
        }
        List<Portion> portions =
                IntStream.range(0, starts.size()).mapToObj(this::portion).toList();
        return new Survey(portions, records, line, ending);
    }
}
