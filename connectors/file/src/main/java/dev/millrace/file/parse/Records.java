package dev.millrace.file.parse;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.millrace.file.decode.Encoding;
import dev.millrace.sdk.batch.RawRecord;
import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.parser.BadInputException;
import dev.millrace.sdk.parser.Content;
import dev.millrace.sdk.parser.RejectedRecord;

/** Finds rows' records as the file has them, and their places. For one thread. */
record Records(Document document, Content content, LineCounter lines) {
    String name() {
        return document.name();
    }

    String notText() {
        return "is not valid " + document.encoding().charset() + "; name the file's encoding, as in --from encoding="
                + (document.encoding().charset().name().equals("windows-1252") ? "utf-8" : "windows-1252");
    }

    RawRecord of(Block block, int row, Projection projection) {
        long start = block.start(row);
        if (start < 0) {
            return new RawRecord(name(), block.end(row), -1, projection.values(block, row), "\n");
        }
        Block.Refusal refusal = block.refusals().get(row);
        RejectedRecord record =
                refusal == null || refusal.record() == null ? read(start, block.end(row)) : refusal.record();
        Encoding encoding = document.encoding();
        return new RawRecord(
                name(),
                line(start),
                start + (encoding.isUtf8() ? encoding.mark().length : 0),
                encoding.original(record.data()),
                record.terminator(),
                projection.recipe());
    }

    private RejectedRecord read(long from, long to) {
        byte[] bytes = content.read(from, Math.toIntExact(to - from));
        int size = bytes.length;
        if (document.isText()) {
            size -= size > 0 && bytes[size - 1] == '\n' ? 1 : 0;
            size -= size > 0 && bytes[size - 1] == '\r' ? 1 : 0;
        }
        return RejectedRecord.of(bytes, 0, size, "", new String(bytes, size, bytes.length - size, US_ASCII));
    }

    /** Whether an earlier run, which read as far as an offset, had a row. */
    boolean wasLoaded(Block block, int row, long floor) {
        if (floor == 0 || block.start(row) >= floor) {
            return false;
        }
        long start = block.start(row);
        if (start < 0
                || (block.end(row) > floor
                        && start + read(start, block.end(row)).size() > floor)) {
            throw new MillraceException(name() + " starts with all of a file that is loaded already or in this run, "
                    + (start < 0
                            ? "and its parser does not say where records are,"
                            : "in which " + placeOf(start) + " was only half written,")
                    + " so going on would double or damage rows. Load it afresh with --mode mirror, or move the records that are"
                    + " new to a file of their own. If the two are alike only by chance, use --mode merge.");
        }
        return true;
    }

    String place(Block block, int row) {
        long start = block.start(row);
        return (start >= 0 ? placeOf(start) + " of " : block.end(row) > 0 ? "row " + block.end(row) + " of " : "")
                + name();
    }

    /** Puts the file's name and the record's place before what a parser says. */
    MillraceException explain(BadInputException flaw) {
        String subject = flaw.offset() < 0
                ? name()
                : "The record " + (document.isText() ? "on " : "at ") + placeOf(flaw.offset()) + " of " + name();
        return new MillraceException(subject + " " + flaw.getMessage(), flaw);
    }

    private String placeOf(long offset) {
        return document.isText() ? "line " + line(offset) : "byte " + offset;
    }

    private long line(long offset) {
        return document.isText() ? lines.lineAt(content, offset) : 0;
    }
}
