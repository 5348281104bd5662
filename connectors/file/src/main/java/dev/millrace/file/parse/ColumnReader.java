package dev.millrace.file.parse;

import dev.millrace.file.typing.Conventions;
import dev.millrace.file.typing.Evidence;
import dev.millrace.file.typing.NullWords;
import dev.millrace.file.typing.Reading;
import dev.millrace.file.typing.ValueReader;
import dev.millrace.sdk.batch.Vector;
import dev.millrace.sdk.parser.Form;
import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.Kind;
import dev.millrace.sdk.schema.Typing;
import dev.millrace.sdk.text.TextCodec;
import dev.millrace.sdk.text.Utf8;

/** Converts one field of each row into a column's values. For one thread. */
final class ColumnReader {
    private final Column column;
    private final int field;
    private final ValueReader values;
    private final Conventions conventions;
    private final NullWords nulls;
    private final boolean holdsText;
    private final boolean sampled;
    // A bit for the tag of each form whose values may take the shortcut.
    private final int standardTags;
    private boolean awaitsFirstValue;

    /** Learns of the values that cannot be read. */
    interface Refusals {
        void reject(int row, String reason);

        /** Called instead of {@link #reject} if it is the column's type that is wrong. */
        void misguessed(int row, String reason);

        /** What is wrong with a value that is not valid text. */
        String notText();
    }

    @SuppressWarnings("EnumOrdinal") // As a block packs them.
    ColumnReader(Column column, int field, Reading reading, Conventions conventions, boolean sampled) {
        this.sampled = sampled;
        this.column = column;
        this.field = field;
        this.conventions = conventions;
        values = new ValueReader(column, reading, conventions);
        nulls = new NullWords(conventions);
        holdsText = column.type().kind() == Kind.TEXT || column.type().kind() == Kind.NATIVE;
        awaitsFirstValue = holdsText && column.typing() == Typing.UNKNOWN && reading.isBlank();
        int tags = 0;
        for (Form form : Form.values()) {
            tags |= values.takesStandard(form) ? 2 << form.ordinal() : 0;
        }
        standardTags = tags;
    }

    void read(Block block, Vector out, Refusals refusals) {
        int tags = awaitsFirstValue ? 0 : standardTags;
        boolean words = !nulls.isEmpty();
        long[] cells = block.cells();
        int first = block.firstCell(field);
        for (int row = 0, size = block.size(); row < size; row++) {
            long cell = cells[first + row];
            int from = Block.from(cell);
            int to = Block.to(cell);
            byte[] text = block.text(cell);
            if ((from == to || words) && (cell == 0 || nulls.isNull(Block.form(cell), text, from, to, holdsText))) {
                out.addNull();
            } else if (from == to || (tags >> Block.tag(cell) & 1) == 0 || !values.readStandard(text, from, to, out)) {
                readUnusual(Block.form(cell), text, from, to, row, out, refusals);
            }
        }
    }

    private void readUnusual(Form form, byte[] text, int from, int to, int row, Vector out, Refusals refusals) {
        if (from == to && form == Form.TEXT && !holdsText && column.typing() == Typing.DECLARED) {
            out.addNull();
            return;
        }
        String problem = awaitsFirstValue && !isText(form, text, from, to)
                ? "is the column's first value"
                : values.read(form, text, from, to, out);
        if (problem == null) {
            awaitsFirstValue = false;
            return;
        }
        out.addNull();
        boolean valid = Utf8.length(text, from, to) >= 0;
        String reason = TextCodec.reason(column.name(), text, from, to, valid ? problem : refusals.notText());
        // A value in another notation may change how the ones before it should have been read.
        if (valid
                && (column.typing() != Typing.DECLARED
                        || (sampled && conventions.own() == null && values.fitsAnotherNotation(text, from, to)))) {
            refusals.misguessed(row, reason);
        } else {
            refusals.reject(row, reason);
        }
    }

    private boolean isText(Form form, byte[] text, int from, int to) {
        Evidence evidence = new Evidence(conventions);
        evidence.observe(form, text, from, to);
        return evidence.isText() && form != Form.JSON;
    }
}
