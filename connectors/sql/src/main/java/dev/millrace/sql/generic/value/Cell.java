package dev.millrace.sql.generic.value;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.sdk.internal.Digests;
import dev.millrace.sdk.schema.Kind;
import dev.millrace.sdk.text.TextCodec;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads, binds and compares one column's values, as the objects that {@link Values} lists. Neither the JVM's zone nor the
 * Julian calendar has a say in them. For one thread.
 */
public final class Cell {
    private static final LocalDate FIRST_GREGORIAN_YEAR = LocalDate.of(1583, 1, 1);
    private static final DateTimeFormatter WALL_CLOCK =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSSSSS", Locale.ROOT);
    private static final Pattern DEFAULT_TO_STRING = Pattern.compile("[\\w$\\[]*[.\\[][\\w.$;]+@\\p{XDigit}{1,8}");

    private final SqlColumn column;
    private final Kind kind;
    private final @Nullable LegacyTime legacy;

    /** A cell of a driver that knows the classes of {@code java.time}, or else does not. */
    public Cell(SqlColumn column, boolean javaTime) {
        this.column = column;
        kind = column.type().kind();
        legacy = !javaTime && (kind == Kind.DATE || kind.hasClock()) ? new LegacyTime(kind) : null;
    }

    public SqlColumn column() {
        return column;
    }

    /** The values of some cells, which are a row's columns from {@code first} on. */
    public static List<@Nullable Object> readAll(List<Cell> cells, ResultSet row, int first) throws SQLException {
        List<@Nullable Object> values = new ArrayList<>(cells.size());
        for (Cell cell : cells) {
            values.add(cell.read(row, first + values.size()));
        }
        return values;
    }

    /** Binds the values of some cells to the parameters from {@code first} on. */
    public static void bindAll(List<Cell> cells, PreparedStatement statement, int first, List<@Nullable Object> values)
            throws SQLException {
        for (int index = 0; index < cells.size(); index++) {
            cells.get(index).bind(statement, first + index, values.get(index));
        }
    }

    /** Whether a row of values may wait in a driver's batch. */
    public static boolean canBatch(List<Cell> cells, List<@Nullable Object> values) {
        for (int index = 0; index < cells.size(); index++) {
            if (cells.get(index).legacy != null && LegacyTime.isSkippedByTheJvm(values.get(index))) {
                return false;
            }
        }
        return true;
    }

    public static List<@Nullable String> texts(List<Cell> cells, List<@Nullable Object> values) {
        List<@Nullable String> texts = new ArrayList<>();
        for (Cell cell : cells) {
            Object value = values.get(texts.size());
            texts.add(value == null ? null : Values.text(value, cell.column.type()));
        }
        return texts;
    }

    /** The reason for a reject, given what is wrong with a value as the end of a sentence. */
    public String reason(Object value, String problem) {
        byte[] text = Values.text(value, column.type()).getBytes(UTF_8);
        return TextCodec.reason(column.name(), text, 0, text.length, problem);
    }

    public @Nullable Object read(ResultSet row, int index) throws SQLException {
        try {
            Object value = legacy == null ? get(row, index) : legacy.read(row, index);
            if (row.wasNull()) {
                return null;
            }
            boolean printed = value != null
                    && !(column.isOpaque()
                            && DEFAULT_TO_STRING.matcher(value.toString()).matches());
            return printed ? value : new Unreadable("", "has no text in the driver; convert it with --query");
        } catch (SQLException failure) {
            if (!String.valueOf(failure.getSQLState()).startsWith("22")) {
                throw failure;
            }
            return unreadable(row, index);
        } catch (DateTimeException | NumberFormatException failure) {
            return unreadable(row, index);
        }
    }

    private void bind(PreparedStatement statement, int index, @Nullable Object value) throws SQLException {
        if (value == null) {
            statement.setNull(index, column.code());
        } else if (value instanceof String text) {
            bindText(statement, index, text);
        } else if (value instanceof Long number) {
            statement.setLong(index, number);
        } else if (value instanceof BigDecimal number) {
            statement.setBigDecimal(index, number);
        } else if (value instanceof Double number && kind == Kind.FLOAT) {
            statement.setFloat(index, number.floatValue());
        } else if (value instanceof Double number) {
            statement.setDouble(index, number);
        } else if (value instanceof Boolean flag) {
            statement.setBoolean(index, flag);
        } else if (value instanceof byte[] bytes) {
            statement.setBytes(index, bytes);
        } else if (value instanceof Temporal time) {
            bindTime(statement, index, time);
        } else {
            statement.setString(index, value instanceof Unreadable odd ? odd.text() : value.toString());
        }
    }

    /** Whether two values are one, apart from a decimal's last zeros, a zero's sign and the spaces that fill a CHAR. */
    public boolean same(@Nullable Object left, @Nullable Object right) {
        if (left instanceof BigDecimal first && right instanceof BigDecimal second) {
            return first.compareTo(second) == 0;
        }
        return Objects.deepEquals(left, right)
                || (left != null && right != null && canonical(left).equals(canonical(right)));
    }

    /** A text that is equal for rows whose values are the {@link #same}. */
    public static String digest(List<Cell> cells, List<@Nullable Object> values) {
        StringBuilder all = new StringBuilder();
        for (int index = 0; index < cells.size(); index++) {
            Object value = values.get(index);
            String text = value == null ? "" : "v" + cells.get(index).canonical(value);
            all.append(text.length()).append(':').append(text);
        }
        // As UTF-16, since UTF-8 would make one of all halves of a pair.
        ByteBuffer bytes = ByteBuffer.allocate(2 * all.length());
        bytes.asCharBuffer().put(all.toString());
        return HexFormat.of().formatHex(Digests.sha256().digest(bytes.array()), 0, 16);
    }

    private String canonical(Object value) {
        if (value instanceof BigDecimal number) {
            return number.stripTrailingZeros().toString();
        } else if (value instanceof Double number) {
            return Long.toHexString(Double.doubleToLongBits(number + 0.0));
        } else if (value instanceof byte[] bytes) {
            return new String(bytes, ISO_8859_1);
        }
        String text = value instanceof Unreadable odd ? odd.text() : value.toString();
        int end = text.length();
        while (column.isPadded() && end > 0 && text.charAt(end - 1) == ' ') {
            end--;
        }
        return text.substring(0, end);
    }

    private @Nullable Object get(ResultSet row, int index) throws SQLException {
        return switch (kind) {
            case BOOLEAN -> row.getBoolean(index);
            case INT16, INT32, INT64 -> row.getLong(index);
            case FLOAT -> Double.valueOf(row.getFloat(index));
            case DOUBLE -> row.getDouble(index);
            case DECIMAL -> row.getBigDecimal(index);
            case BINARY -> row.getBytes(index);
            // A driver that has the class anyway may yet convert, and spoil, a value that is asked for as it.
            case DATE ->
                column.javaClass().equals(LocalDate.class.getName())
                        ? row.getObject(index)
                        : row.getObject(index, LocalDate.class);
            case TIME -> row.getObject(index, LocalTime.class);
            case TIMESTAMP -> row.getObject(index, LocalDateTime.class);
            case TIMESTAMPTZ -> {
                OffsetDateTime moment = row.getObject(index, OffsetDateTime.class);
                yield moment == null ? null : moment.withOffsetSameInstant(ZoneOffset.UTC);
            }
            case UUID -> {
                String text = row.getString(index);
                yield text == null ? null : UUID.fromString(text);
            }
            case TEXT, JSON, NATIVE -> row.getString(index);
        };
    }

    private Unreadable unreadable(ResultSet row, int index) {
        String problem = "cannot be read as " + column.type() + " by the driver; convert it with --query";
        try {
            return new Unreadable(Objects.requireNonNullElse(row.getString(index), ""), problem);
        } catch (SQLException | DateTimeException noText) {
            return new Unreadable("", problem);
        }
    }

    private void bindText(PreparedStatement statement, int index, String text) throws SQLException {
        if (kind == Kind.JSON && column.javaClass().equals(byte[].class.getName())) {
            // Such a driver takes a string for a JSON string.
            statement.setBytes(index, text.getBytes(UTF_8));
        } else if (column.code() == Types.NVARCHAR || column.code() == Types.NCHAR || column.code() == Types.NCLOB) {
            statement.setNString(index, text);
        } else {
            statement.setString(index, text);
        }
    }

    /** Drivers pass early dates through the Julian calendar, even from {@code java.time}, so those go as text. */
    private void bindTime(PreparedStatement statement, int index, Temporal time) throws SQLException {
        if (kind != Kind.TIME && LocalDate.from(time).isBefore(FIRST_GREGORIAN_YEAR)) {
            String text = kind == Kind.DATE ? time.toString() : WALL_CLOCK.format(time);
            statement.setString(index, kind == Kind.TIMESTAMPTZ ? text + "+00:00" : text);
        } else if (legacy == null) {
            statement.setObject(index, time);
        } else {
            legacy.bind(statement, index, time);
        }
    }
}
