package dev.millrace.file.format.csv;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.sdk.batch.Batch;
import dev.millrace.sdk.batch.ByteSink;
import dev.millrace.sdk.batch.Vector;
import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.DataType;
import dev.millrace.sdk.schema.Kind;
import dev.millrace.sdk.schema.Typing;
import dev.millrace.sdk.text.Ascii;
import dev.millrace.sdk.text.TextCodec;
import java.util.List;

/**
 * Writes rows as delimited text, with quotes only where they are needed. Each column is spelled by itself, in a loop that
 * meets one type, and the fields are then put in rows. Threads may share it.
 */
final class RowFormatter {
    /** In place of a column's index, for a field that is always NULL. */
    static final int ABSENT = -1;

    private static final int BYTES_PER_CELL = 12;

    private final List<Column> shape;
    private final int[] columns;
    private final byte delimiter;
    private final byte[] lineEnd;
    private final byte[] nullText;
    private final boolean spreadsheet;
    private final boolean anyDelimiter;
    private final boolean[] special = new boolean[256];
    private volatile boolean needsExactReading;

    /**
     * Prepares for batches of this shape.
     *
     * @param columns for each field, the index of its column in a batch
     */
    RowFormatter(
            List<Column> shape, int[] columns, byte delimiter, String lineEnd, String nullText, boolean spreadsheet) {
        this.shape = shape;
        this.columns = columns;
        this.delimiter = delimiter;
        this.lineEnd = lineEnd.getBytes(US_ASCII);
        this.nullText = nullText.getBytes(UTF_8);
        this.spreadsheet = spreadsheet;
        // With one column, no header shows the delimiter, so any other would pass for it. A spreadsheet may split at
        // any.
        anyDelimiter = columns.length == 1 || spreadsheet;
        for (byte letter :
                ("\"\r\n" + (char) delimiter + (anyDelimiter ? Dialect.USUAL_DELIMITERS : "")).getBytes(US_ASCII)) {
            special[letter] = true;
        }
    }

    /** Whether a row so far had nothing but delimiters, or text that only its quotes keep from being respelled. */
    boolean needsExactReading() {
        return needsExactReading;
    }

    ByteSink format(Batch batch) {
        Vector[] fields = new Vector[columns.length];
        long bytes = (long) (columns.length + lineEnd.length) * batch.size();
        for (int field = 0; field < fields.length; field++) {
            fields[field] = columns[field] == ABSENT
                    ? nulls(batch.size())
                    : spell(batch.column(columns[field]), shape.get(columns[field]));
            bytes += fields[field].data().size();
        }
        ByteSink out = new ByteSink(Math.toIntExact(bytes + BYTES_PER_CELL));
        for (int row = 0; row < batch.size(); row++) {
            putRow(fields, row, out);
        }
        return out;
    }

    private void putRow(Vector[] fields, int row, ByteSink out) {
        int start = out.size();
        for (Vector field : fields) {
            out.put(field.bytes(), field.start(row), field.end(row));
            out.put(delimiter);
        }
        if (out.size() - start == fields.length && fields.length > 1) {
            needsExactReading = true;
        }
        out.resize(out.size() - 1);
        for (byte letter : lineEnd) {
            out.put(letter);
        }
    }

    private Vector nulls(int rows) {
        Vector fields = new Vector(DataType.TEXT, rows, 0);
        for (int row = 0; row < rows; row++) {
            fields.addBytes(nullText, 0, nullText.length);
        }
        return fields;
    }

    /** A column's fields, as they go in the file. */
    private Vector spell(Vector values, Column column) {
        Kind kind = column.type().kind();
        boolean words = kind == Kind.TEXT || kind == Kind.JSON || kind == Kind.NATIVE;
        Vector texts = words || kind == Kind.DECIMAL
                ? values
                : TextCodec.of(column.type()).formatAll(values);
        if (!words && nullText.length == 0 && Dialect.USUAL_DELIMITERS.indexOf(delimiter) >= 0) {
            return texts;
        }
        boolean declaredText = kind == Kind.TEXT && column.typing() != Typing.UNKNOWN;
        Vector fields = new Vector(DataType.TEXT, texts.size(), texts.data().size() + 2 * texts.size());
        for (int row = 0; row < texts.size(); row++) {
            if (texts.isNull(row)) {
                fields.data().put(nullText);
            } else {
                putField(texts.bytes(), texts.start(row), texts.end(row), words, declaredText, fields.data());
            }
            fields.endBytes();
        }
        return fields;
    }

    private void putField(byte[] text, int from, int to, boolean words, boolean declaredText, ByteSink out) {
        boolean lookalike = declaredText && looksTyped(text, from, to);
        boolean quoted = lookalike || needsQuotes(text, from, to);
        if (lookalike) {
            needsExactReading = true;
        }
        if (quoted) {
            out.put('"');
        }
        if (spreadsheet && words && Formulas.isFormulaLike(text, from, to, !declaredText)) {
            out.put(Formulas.GUARD);
        }
        if (!quoted) {
            out.put(text, from, to);
            return;
        }
        // Each quote is followed by another, and so is the end.
        for (int start = from; start <= to; ) {
            int at = Ascii.find(text, start, to, '"', '"');
            out.put(text, start, Math.min(at + 1, to));
            out.put('"');
            start = at + 1;
        }
    }

    /** Whether text could pass for a boolean with capitals, a time or a timestamp, which have other spellings. */
    private static boolean looksTyped(byte[] text, int from, int to) {
        int length = to - from;
        if (length < 4 || (text[from] > '9' && (text[to - 1] | 0x20) != 'e')) {
            return false;
        }
        if (length <= 5) {
            String word = length == 4 ? "true" : "false";
            return Ascii.spells(text, from, to, word) && !word.equals(new String(text, from, length, US_ASCII));
        }
        return length >= 8
                && Ascii.isDigit(text[from])
                && (text[from + 2] == ':' || (length >= 16 && text[from + 4] == '-' && text[from + 13] == ':'));
    }

    private boolean needsQuotes(byte[] text, int from, int to) {
        // Most text has nothing that could be special.
        for (int at = anyDelimiter ? from : Ascii.findOrControl(text, from, to, '"', delimiter); at < to; at++) {
            if (special[text[at] & 0xFF]) {
                return true;
            }
        }
        return from == to || (to - from == nullText.length && Ascii.startsWith(text, from, to, nullText));
    }
}
