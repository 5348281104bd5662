package dev.millrace.app;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.app.CommandTest.Engine;
import dev.millrace.testkit.scratch.ScratchDatabase;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoField;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A type that every database has, with values for it and the JDBC calls that store and fetch them. */
@SuppressWarnings("ImmutableEnumChecker") // Its collections are unmodifiable, and its generators have no state.
enum ValueType {
    FLAG("boolean", "boolean", "BOOLEAN", Random::nextBoolean),
    SMALL("smallint", "smallint", "SMALLINT", random -> (long) (short) random.nextInt(), -32_768L, 32_767L),
    MEDIUM("int", "int", "INT", random -> (long) random.nextInt(), -2_147_483_648L, 2_147_483_647L),
    LARGE(
            "bigint",
            "bigint",
            "BIGINT",
            random -> random.nextLong() >> random.nextInt(64),
            Long.MIN_VALUE,
            Long.MAX_VALUE),
    SINGLE(
            "real",
            "float",
            "FLOAT4",
            random -> Float.intBitsToFloat(random.nextInt(0x7F800000)) * sign(random),
            Float.MAX_VALUE,
            -Float.MAX_VALUE,
            Float.MIN_VALUE,
            0.1f,
            Float.NaN,
            Float.NEGATIVE_INFINITY),
    WIDE(
            "float8",
            "double",
            "REAL",
            random -> Double.longBitsToDouble(random.nextLong(0x7FF0000000000000L)) * sign(random),
            Double.MAX_VALUE,
            Double.MIN_VALUE,
            0.1 + 0.2,
            Double.valueOf("2e23"),
            0.0,
            Double.NaN,
            Double.POSITIVE_INFINITY),
    PRICE(
            "numeric(15,6)",
            "decimal(15,6)",
            "NUMERIC(15,6)",
            random -> decimal(random, 49, 6),
            number("999999999.999999"),
            number("-0.000001")),
    EXACT(
            "numeric(50,20)",
            "decimal(50,20)",
            "DECIMAL TEXT(50,20)",
            random -> decimal(random, 166, random.nextInt(4) == 0 ? 20 : 0),
            number("12345678901234567890123.00000000000000000001"),
            number("-" + "9".repeat(30) + "." + "9".repeat(20))),
    WORDS(
            "text",
            "text CHARACTER SET utf8mb4",
            "TEXT",
            ValueType::text,
            "",
            "NULL",
            "\\N",
            "a\0b",
            " padded ",
            "007",
            "1e5",
            "\\",
            "'",
            "\r\n\t",
            "\\.",
            "\uFEFF\uFFFF"),
    BYTES("bytea", "blob", "BLOB", ValueType::bytes, ByteBuffer.allocate(0), ByteBuffer.allocate(3)),
    DAY(
            "date",
            "date",
            "DATE",
            random -> LocalDate.ofEpochDay(random.nextInt(-719_162, 2_932_896)),
            LocalDate.of(1, 1, 1),
            LocalDate.of(1582, 10, 10),
            LocalDate.of(2011, 12, 30),
            LocalDate.of(9999, 12, 31),
            LocalDate.of(-43, 3, 15),
            LocalDate.of(12_000, 6, 1)),
    CLOCK("time", "time(6)", "TIME", ValueType::clock, LocalTime.MIN, LocalTime.of(23, 59, 59, 999_999_000)),
    WALL(
            "timestamp",
            "datetime(6)",
            "TIMESTAMP",
            random -> LocalDate.ofEpochDay(random.nextInt(-719_162, 2_932_896)).atTime(clock(random)),
            LocalDateTime.of(2023, 3, 12, 2, 30),
            LocalDateTime.of(1, 1, 1, 0, 0),
            LocalDateTime.of(1582, 10, 10, 12, 0),
            LocalDateTime.of(9999, 12, 31, 23, 59, 59, 999_999_000)),
    MOMENT(
            "timestamptz",
            "timestamp(6) NULL",
            "TIMESTAMPTZ",
            random -> Instant.ofEpochSecond(random.nextInt(1, Integer.MAX_VALUE), 1000L * random.nextInt(1_000_000)),
            Instant.ofEpochSecond(1),
            Instant.EPOCH,
            Instant.parse("2023-11-05T05:30:00Z"),
            Instant.parse("2023-11-05T06:30:00Z"),
            Instant.parse("2038-01-19T03:14:07.999999Z"),
            Instant.parse("2200-01-01T00:00:00Z")),
    TOKEN(
            "uuid",
            "uuid",
            "UUID",
            random -> UUID.nameUUIDFromBytes(text(random).getBytes(UTF_8)),
            new UUID(0, 0),
            new UUID(-1, -1)),
    DOCUMENT(
            "json",
            "json",
            "JSON TEXT",
            random -> "{\"n\":  " + decimal(random, 90, 3).setScale(4).toPlainString() + ", \"a\": [null]}",
            "null",
            "1.0",
            "\"\\u00e9\\\\\"");

    private static final DateTimeFormatter SQL_DATE = new DateTimeFormatterBuilder()
            .appendValue(ChronoField.YEAR_OF_ERA, 4, 6, java.time.format.SignStyle.NEVER)
            .appendPattern("-MM-dd[ G]")
            .toFormatter(Locale.US);

    private final Map<Engine, String> declarations;
    private final Function<Random, Object> generator;
    private final List<Object> extremes;

    ValueType(String postgres, String mariadb, String sqlite, Function<Random, Object> generator, Object... extremes) {
        declarations = Map.of(Engine.POSTGRES, postgres, Engine.MARIADB, mariadb, Engine.SQLITE, sqlite);
        this.generator = generator;
        this.extremes = List.of(extremes);
    }

    /** Its extremes, random values, and NULL as an empty {@link Optional}. */
    Stream<Object> values(Random random, int count) {
        return Stream.of(
                        extremes.stream(),
                        Stream.generate(() -> generator.apply(random)).limit(count),
                        Stream.<Object>of(Optional.empty()))
                .flatMap(values -> values);
    }

    boolean fits(Engine engine, Object value) {
        return switch (engine) {
            case POSTGRES -> !(value instanceof String text && text.contains("\0"));
            case MARIADB ->
                !(value instanceof Number number && !Double.isFinite(number.doubleValue()))
                        && !(value instanceof LocalDate day && (day.getYear() < 1 || day.getYear() > 9999))
                        && !(value instanceof Instant moment
                                && (moment.getEpochSecond() < 1 || moment.getEpochSecond() > Integer.MAX_VALUE));
            case SQLITE -> true;
        };
    }

    /** Makes a table named after the type, in which each value's key is its place. */
    void write(Engine engine, ScratchDatabase database, List<Object> values) throws SQLException {
        String declaration = declarations.get(engine);
        database.execute("CREATE TABLE " + table() + " (id int PRIMARY KEY, v " + declaration + ")");
        String mark = engine == Engine.POSTGRES ? "?::" + declaration : "?";
        try (Connection connection = connect(database);
                PreparedStatement insert =
                        connection.prepareStatement("INSERT INTO " + table() + " VALUES (?, " + mark + ")")) {
            connection.setAutoCommit(false);
            for (int id = 0; id < values.size(); id++) {
                insert.setInt(1, id);
                insert.setObject(2, parameter(engine, values.get(id)));
                insert.executeUpdate();
            }
            connection.commit();
        }
    }

    Map<Integer, Object> read(Engine engine, ScratchDatabase database) throws SQLException {
        // MariaDB prints a float with six digits, and its driver takes dates through the JVM's zone.
        String value = engine != Engine.MARIADB
                ? "v"
                : this == SINGLE
                        ? "CAST(v AS DOUBLE)"
                        : this == DAY || this == WALL || this == MOMENT ? "concat(v)" : "v";
        try (Connection connection = connect(database);
                Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery("SELECT id, " + value + ", v IS NULL FROM " + table())) {
            Map<Integer, Object> values = new HashMap<>();
            while (rows.next()) {
                values.put(rows.getInt(1), rows.getBoolean(3) ? Optional.empty() : fetch(engine, rows));
            }
            return values;
        }
    }

    private Object fetch(Engine engine, ResultSet row) throws SQLException {
        return switch (this) {
            case FLAG -> row.getBoolean(2);
            case SMALL, MEDIUM, LARGE -> row.getLong(2);
            case SINGLE ->
                row.getObject(2) instanceof Number number ? number.floatValue() : Float.valueOf(row.getString(2));
            case WIDE ->
                row.getObject(2) instanceof Number number ? number.doubleValue() : Double.valueOf(row.getString(2));
            case PRICE, EXACT ->
                number(row.getObject(2) instanceof Double stored ? stored.toString() : row.getString(2));
            case WORDS, DOCUMENT -> row.getString(2);
            case BYTES -> ByteBuffer.wrap(row.getBytes(2));
            case DAY -> LocalDate.parse(row.getString(2), SQL_DATE);
            case CLOCK -> LocalTime.parse(row.getString(2));
            case WALL -> LocalDateTime.parse(row.getString(2).replace(' ', 'T'));
            case MOMENT ->
                engine == Engine.POSTGRES
                        ? row.getObject(2, OffsetDateTime.class).toInstant()
                        : Instant.parse(row.getString(2).replace(' ', 'T') + (engine == Engine.MARIADB ? "Z" : ""));
            case TOKEN -> UUID.fromString(row.getString(2));
        };
    }

    private static Object parameter(Engine engine, Object value) {
        if (value instanceof ByteBuffer bytes) {
            byte[] content = new byte[bytes.remaining()];
            bytes.get(0, content);
            return content;
        } else if (value instanceof Float single && Float.isFinite(single)) {
            return engine == Engine.SQLITE ? Double.valueOf(single.toString()) : single.doubleValue();
        } else if (value instanceof Number number && !(value instanceof BigDecimal)) {
            return Double.isNaN(number.doubleValue()) ? "NaN" : value;
        } else if (value instanceof LocalDate day) {
            return SQL_DATE.format(day).replace(" AD", "");
        } else if (value instanceof Instant moment) {
            return moment.toString().replace("Z", engine == Engine.MARIADB ? "" : "Z");
        } else if (value instanceof BigDecimal number) {
            return number.toPlainString();
        }
        return value instanceof Optional ? null : value instanceof Boolean ? value : value.toString();
    }

    private String table() {
        return "of_" + name().toLowerCase(Locale.ROOT);
    }

    private static Connection connect(ScratchDatabase database) throws SQLException {
        Connection connection = database.connect();
        if (database.isMysql()) {
            try (Statement statement = connection.createStatement()) {
                statement.execute("SET time_zone = '+00:00'");
            }
        }
        return connection;
    }

    private static int sign(Random random) {
        return random.nextBoolean() ? 1 : -1;
    }

    private static BigDecimal number(String text) {
        return new BigDecimal(text).stripTrailingZeros();
    }

    /** A number with so many places, and a whole part that leaves room for twenty. */
    private static BigDecimal decimal(Random random, int bits, int places) {
        BigInteger digits = new BigInteger(random.nextInt(places == 0 ? bits - 67 : bits), random);
        return new BigDecimal(digits.multiply(BigInteger.valueOf(sign(random))), places).stripTrailingZeros();
    }

    private static LocalTime clock(Random random) {
        return LocalTime.ofNanoOfDay(1000 * random.nextLong(86_400_000_000L));
    }

    private static ByteBuffer bytes(Random random) {
        byte[] bytes = new byte[random.nextInt(300)];
        random.nextBytes(bytes);
        return ByteBuffer.wrap(bytes);
    }

    private static String text(Random random) {
        int[] letters = IntStream.generate(() ->
                        1 + random.nextInt(List.of(0x7F, 0x7F, 0x7FF, 0x10FFFF).get(random.nextInt(4))))
                .filter(letter -> letter < 0xD800 || letter > 0xDFFF)
                .limit(random.nextInt(100))
                .toArray();
        return new String(letters, 0, letters.length);
    }
}
