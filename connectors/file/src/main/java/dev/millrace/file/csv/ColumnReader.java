package dev.millrace.file.csv;

import dev.millrace.file.typing.ValueReader;
import dev.millrace.sdk.batch.Vector;
import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.Kind;
import dev.millrace.sdk.schema.Typing;
import dev.millrace.sdk.text.TextCodec;
import dev.millrace.sdk.text.Utf8;

/** Converts one field of each record into a column's values. For one thread. */
final class ColumnReader {
    static final String NOT_UTF8 = "is not valid UTF-8; name the file's encoding, as in --from encoding=windows-1252";

    private final Column column;
    private final int field;
    private final ValueReader values;
    private final byte[] nullText;
    private final boolean exact;
    private final boolean guessed;
    private final boolean holdsText;

    /** Learns of the values that cannot be read. */
    interface Refusals {
        void reject(int row, String reason);

        /** Called instead of {@link #reject} if it is the column's type that is wrong. Never returns. */
        void misguessed(int row, String reason);
    }

    ColumnReader(Column column, int field, ValueReader values, byte[] nullText, boolean exact) {
        this.column = column;
        this.field = field;
        this.values = values;
        this.nullText = nullText;
        holdsText = column.type().kind() == Kind.TEXT || column.type().kind() == Kind.NATIVE;
        this.exact = exact;
        guessed = !holdsText && column.typing() != Typing.DECLARED;
    }

    void read(Block block, Vector out, Refusals refusals) {
        for (int row = 0; row < block.size; row++) {
            int from = block.from(row, field);
            int to = block.to(row, field);
            String problem = null;
            boolean blank = block.isBlank(from, to, nullText);
            if (guessed && block.quotesSayText(row, from, to, exact)) {
                problem = "is in quotes, and so is text";
            } else if (!blank || (holdsText && block.isQuoted(from))) {
                problem = values.read(block.bytes, from, to, out);
            } else {
                out.addNull();
            }
            if (problem != null) {
                out.addNull();
                refuse(block.bytes, from, to, problem, row, refusals);
            }
        }
    }

    private void refuse(byte[] text, int from, int to, String problem, int row, Refusals refusals) {
        boolean valid = Utf8.length(text, from, to) >= 0;
        String reason = TextCodec.reason(column.name(), text, from, to, valid ? problem : NOT_UTF8);
        if (valid && column.typing() != Typing.DECLARED) {
            refusals.misguessed(row, reason);
        } else {
            refusals.reject(row, reason);
        }
    }
}
