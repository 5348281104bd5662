package dev.millrace.sql.sqlite;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.sdk.batch.Batch;
import dev.millrace.sdk.batch.Vector;
import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.DataType;
import dev.millrace.sdk.schema.Kind;
import dev.millrace.sdk.text.TextCodec;
import dev.millrace.sql.jdbc.RefusedException;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** How one column's values are stored, chosen so that its affinity leaves them alone. */
final class Storage {
    private static final Pattern LOOKS_NUMERIC = Pattern.compile("\\s*[+-]?(\\d+\\.?\\d*|\\.\\d+)([eE][+-]?\\d+)?\\s*");
    private static final Pattern PLAIN_INTEGER = Pattern.compile("0|-?[1-9]\\d{0,14}");
    private static final Pattern WHOLE_NUMBER = Pattern.compile("0|-?[1-9]\\d{0,17}");
    private static final DataType REAL = DataType.of(Kind.DOUBLE);

    private final Column column;
    private final SqliteTypes.Affinity affinity;
    private final DataType stored;
    private final boolean textAtRisk;

    Storage(Column column, String declaration) {
        this.column = column;
        Kind kind = column.type().kind();
        affinity = SqliteTypes.Affinity.of(declaration);
        stored = switch (kind) {
            case BOOLEAN, INT16, INT32, INT64 -> DataType.of(Kind.INT64);
            case FLOAT, DOUBLE -> REAL;
            case DECIMAL ->
                affinity != SqliteTypes.Affinity.TEXT && SqliteTypes.fitsDouble(column.type()) ? REAL : DataType.TEXT;
            case DATE, TIME, TIMESTAMP, TIMESTAMPTZ, UUID, TEXT, JSON -> DataType.TEXT;
            case BINARY, NATIVE -> column.type();
        };
        textAtRisk = stored.kind() == Kind.TEXT
                && affinity == SqliteTypes.Affinity.NUMERIC
                && (kind == Kind.TEXT || kind == Kind.JSON || kind == Kind.DECIMAL);
    }

    static List<Vector> encode(List<Storage> columns, Batch batch) {
        return IntStream.range(0, columns.size())
                .mapToObj(index -> columns.get(index).encode(batch.column(index), batch.size()))
                .toList();
    }

    /** Whether the encoded values can be stored as they are, without a look at each. */
    boolean isPlain() {
        return stored.kind() != Kind.NATIVE && !textAtRisk;
    }

    /** The values as longs, doubles, text, blobs or verbatim text. A float becomes the double that is spelled alike. */
    private Vector encode(Vector values, int rows) {
        return switch (column.type().kind()) {
            case DATE, TIME, TIMESTAMP, TIMESTAMPTZ, UUID -> asText(values, rows);
            case FLOAT -> asReal(asText(values, rows), rows);
            case DECIMAL -> stored.equals(REAL) ? asReal(values, rows) : values;
            default -> values;
        };
    }

    /** Puts {@code count} encoded values in every {@code stride}th place of {@code parameters}, as the driver takes them. */
    void bind(Vector values, int from, int count, @Nullable Object[] parameters, int first, int stride) {
        for (int row = from, at = first; row < from + count; row++, at += stride) {
            parameters[at] = values.isNull(row)
                    ? null
                    : switch (stored.kind()) {
                        case INT64 -> (Object) values.getLong(row);
                        // NaN would be stored as NULL.
                        case DOUBLE -> Double.isNaN(values.getDouble(row)) ? "NaN" : (Object) values.getDouble(row);
                        case BINARY -> Arrays.copyOfRange(values.bytes(), values.start(row), values.end(row));
                        case NATIVE -> checked(Verbatim.read(values, row), row);
                        default -> text(values, row);
                    };
        }
    }

    private Object text(Vector values, int row) {
        String text = new String(values.bytes(), values.start(row), values.end(row) - values.start(row), UTF_8);
        return textAtRisk ? checked(text, row) : text;
    }

    /** Refuses a value that the column's affinity would make into another. */
    private Object checked(Object value, int row) {
        if (wouldChange(value)) {
            throw new RefusedException(
                    "column " + column.name() + ": SQLite would change \"" + value
                            + "\" to suit the column's declared type",
                    false,
                    row,
                    null);
        }
        return value;
    }

    private boolean wouldChange(Object value) {
        boolean real = affinity == SqliteTypes.Affinity.REAL;
        if (value instanceof String text) {
            return (real || affinity == SqliteTypes.Affinity.NUMERIC)
                    && LOOKS_NUMERIC.matcher(text).matches()
                    && !(real ? PLAIN_INTEGER : WHOLE_NUMBER).matcher(text).matches();
        }
        if (value instanceof Long whole) {
            return real && (long) whole.doubleValue() != whole;
        }
        return value instanceof Double && affinity == SqliteTypes.Affinity.TEXT;
    }

    private Vector asText(Vector values, int rows) {
        TextCodec codec = TextCodec.of(column.type());
        Vector texts = new Vector(DataType.TEXT, rows, (column.type().kind() == Kind.DATE ? 12 : 38) * rows);
        for (int row = 0; row < rows; row++) {
            if (values.isNull(row)) {
                texts.addNull();
            } else {
                codec.format(values, row, texts.data());
                texts.endBytes();
            }
        }
        return texts;
    }

    private static Vector asReal(Vector texts, int rows) {
        TextCodec codec = TextCodec.of(REAL);
        Vector reals = new Vector(REAL, rows, 0);
        for (int row = 0; row < rows; row++) {
            if (texts.isNull(row)) {
                reals.addNull();
            } else if (codec.parse(texts.bytes(), texts.start(row), texts.end(row), reals) != null) {
                throw new IllegalStateException("A number of at most 15 digits did not fit a double");
            }
        }
        return reals;
    }
}
