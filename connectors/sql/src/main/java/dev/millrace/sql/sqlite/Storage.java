package dev.millrace.sql.sqlite;

import dev.millrace.sdk.batch.ByteSink;
import dev.millrace.sdk.batch.Vector;
import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.Kind;
import dev.millrace.sdk.text.TextCodec;
import dev.millrace.sql.jdbc.RefusedException;
import java.util.Arrays;
import java.util.regex.Pattern;

/** How one column's values are stored, chosen so that its affinity leaves them alone. */
final class Storage {
    private static final Pattern LOOKS_NUMERIC = Pattern.compile("\\s*[+-]?(\\d+\\.?\\d*|\\.\\d+)([eE][+-]?\\d+)?\\s*");
    private static final Pattern PLAIN_INTEGER = Pattern.compile("0|-?[1-9]\\d{0,17}");

    private final Column column;
    private final Kind kind;
    private final TextCodec codec;
    private final boolean asNumber;
    private final boolean textAtRisk;

    Storage(Column column, String declaration) {
        this.column = column;
        kind = column.type().kind();
        codec = TextCodec.of(column.type());
        SqliteTypes.Affinity affinity = SqliteTypes.Affinity.of(declaration);
        asNumber =
                kind == Kind.DECIMAL && affinity != SqliteTypes.Affinity.TEXT && SqliteTypes.fitsDouble(column.type());
        textAtRisk = (kind == Kind.TEXT || kind == Kind.JSON || kind == Kind.DECIMAL)
                && affinity == SqliteTypes.Affinity.NUMERIC;
    }

    String name() {
        return column.name();
    }

    /** A value that is not NULL, as the driver binds it. */
    Object value(Vector values, int row) {
        return switch (kind) {
            case BOOLEAN, INT16, INT32, INT64 -> values.getLong(row);
            // NaN would be stored as NULL.
            case DOUBLE -> Double.isNaN(values.getDouble(row)) ? "NaN" : (Object) values.getDouble(row);
            case FLOAT -> Double.isNaN(values.getDouble(row)) ? "NaN" : (Object) Double.valueOf(text(values, row));
            case BINARY -> Arrays.copyOfRange(values.bytes(), values.start(row), values.end(row));
            case NATIVE -> Verbatim.read(values, row);
            default -> textOrNumber(text(values, row), row);
        };
    }

    private Object textOrNumber(String text, int row) {
        if (asNumber) {
            double number = Double.parseDouble(text);
            return Double.isFinite(number) ? (Object) number : text;
        }
        if (textAtRisk
                && LOOKS_NUMERIC.matcher(text).matches()
                && !PLAIN_INTEGER.matcher(text).matches()) {
            throw new RefusedException(
                    "column " + name() + ": SQLite would turn \"" + text + "\" into a number, because "
                            + "the column's declared type is not TEXT",
                    false,
                    row,
                    null);
        }
        return text;
    }

    private String text(Vector values, int row) {
        ByteSink text = new ByteSink(40);
        codec.format(values, row, text);
        return text.toString();
    }
}
