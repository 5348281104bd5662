package dev.millrace.file.format.csv;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.sdk.batch.Batch;
import dev.millrace.sdk.batch.ByteSink;
import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.DataType;
import dev.millrace.sdk.schema.Kind;
import dev.millrace.sdk.schema.Typing;
import dev.millrace.sdk.text.Ascii;
import dev.millrace.sdk.text.TextCodec;
import java.util.List;

/** Writes rows as delimited text, with quotes only where they are needed. Threads may share it. */
final class RowFormatter {
    /** In place of a column's index, for a field that is always NULL. */
    static final int ABSENT = -1;

    private static final int BYTES_PER_CELL = 12;

    private final int[] columns;
    private final TextCodec[] codecs;
    private final boolean[] mayNeedQuotes;
    private final boolean[] declaredText;
    private final boolean[] special = new boolean[256];
    private final byte delimiter;
    private final byte[] lineEnd;
    private final byte[] nullText;
    private final boolean spreadsheet;
    private volatile boolean needsExactReading;

    /**
     * Prepares for batches of this shape.
     *
     * @param columns for each field, the index of its column in a batch
     */
    RowFormatter(
            List<Column> shape, int[] columns, byte delimiter, String lineEnd, String nullText, boolean spreadsheet) {
        this.nullText = nullText.getBytes(UTF_8);
        this.spreadsheet = spreadsheet;
        List<DataType> types = shape.stream().map(Column::type).toList();
        this.columns = columns;
        this.delimiter = delimiter;
        this.lineEnd = lineEnd.getBytes(US_ASCII);
        codecs = types.stream().map(TextCodec::of).toArray(TextCodec[]::new);
        mayNeedQuotes = new boolean[types.size()];
        declaredText = new boolean[types.size()];
        for (int column = 0; column < mayNeedQuotes.length; column++) {
            Kind kind = types.get(column).kind();
            declaredText[column] = kind == Kind.TEXT && shape.get(column).typing() != Typing.UNKNOWN;
            mayNeedQuotes[column] = kind == Kind.TEXT
                    || kind == Kind.JSON
                    || kind == Kind.NATIVE
                    || Dialect.USUAL_DELIMITERS.indexOf(delimiter) < 0;
        }
        // With one column, no header shows the delimiter, so any other would pass for it. A spreadsheet may split at
        // any.
        String others = columns.length == 1 || spreadsheet ? Dialect.USUAL_DELIMITERS : "";
        for (byte letter : ("\"\r\n" + (char) delimiter + others).getBytes(US_ASCII)) {
            special[letter] = true;
        }
    }

    /** Whether a row so far had nothing but delimiters, or text that only its quotes keep from being respelled. */
    boolean needsExactReading() {
        return needsExactReading;
    }

    ByteSink format(Batch batch) {
        ByteSink out = new ByteSink(
                Math.toIntExact(batch.dataBytes() + (long) BYTES_PER_CELL * columns.length * batch.size()));
        for (int row = 0; row < batch.size(); row++) {
            formatRow(batch, row, out);
        }
        return out;
    }

    private void formatRow(Batch batch, int row, ByteSink out) {
        int rowStart = out.size();
        for (int column : columns) {
            if (column != ABSENT && !batch.column(column).isNull(row)) {
                int start = out.size();
                codecs[column].format(batch.column(column), row, out);
                if (spreadsheet
                        && mayNeedQuotes[column]
                        && Formulas.isFormulaLike(out.array(), start, out.size(), !declaredText[column])) {
                    guard(out, start);
                }
                if (declaredText[column] && looksTyped(out.array(), start, out.size())) {
                    needsExactReading = true;
                    quote(out, start);
                } else if (mayNeedQuotes[column] && needsQuotes(out.array(), start, out.size())) {
                    quote(out, start);
                }
            } else if (nullText.length > 0) {
                out.put(nullText);
            }
            out.put(delimiter);
        }
        if (out.size() - rowStart == columns.length && columns.length > 1) {
            needsExactReading = true;
        }
        out.resize(out.size() - 1);
        for (byte letter : lineEnd) {
            out.put(letter);
        }
    }

    /** Whether text could pass for a boolean with capitals, a time or a timestamp, which have other spellings. */
    private static boolean looksTyped(byte[] text, int from, int to) {
        int length = to - from;
        if (length == 4 || length == 5) {
            String word = length == 4 ? "true" : "false";
            return Ascii.spells(text, from, to, word) && !word.equals(new String(text, from, length, US_ASCII));
        }
        return length >= 8
                && Ascii.isDigit(text[from])
                && (text[from + 2] == ':' || (length >= 16 && text[from + 13] == ':'));
    }

    private boolean needsQuotes(byte[] text, int from, int to) {
        for (int at = from; at < to; at++) {
            if (special[text[at] & 0xFF]) {
                return true;
            }
        }
        return from == to || (to - from == nullText.length && Ascii.startsWith(text, from, to, nullText));
    }

    private static void guard(ByteSink out, int start) {
        out.put(0);
        System.arraycopy(out.array(), start, out.array(), start + 1, out.size() - 1 - start);
        out.array()[start] = Formulas.GUARD;
    }

    /** Quotes the value at the end of {@code out} in place, moving it right from its last byte to its first. */
    private static void quote(ByteSink out, int start) {
        int added = 2;
        for (int at = start; at < out.size(); at++) {
            added += out.array()[at] == '"' ? 1 : 0;
        }
        byte[] text = out.reserve(added);
        int to = out.size() + added;
        text[--to] = '"';
        for (int at = out.size() - 1; at >= start; at--) {
            text[--to] = text[at];
            if (text[at] == '"') {
                text[--to] = '"';
            }
        }
        text[start] = '"';
        out.resize(out.size() + added);
    }
}
