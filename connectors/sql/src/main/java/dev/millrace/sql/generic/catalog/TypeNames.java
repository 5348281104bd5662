package dev.millrace.sql.generic.catalog;

import dev.millrace.sdk.error.UsageException;
import dev.millrace.sdk.schema.DataType;
import dev.millrace.sdk.schema.Kind;
import dev.millrace.sql.generic.value.Queries;
import dev.millrace.sql.generic.value.SqlColumn;
import dev.millrace.sql.jdbc.Sessions;
import dev.millrace.sql.jdbc.Sql;
import java.sql.DatabaseMetaData;
import java.sql.JDBCType;
import java.sql.Types;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Picks a database's type for a column, among the spellings of standard SQL and those that its driver lists. A cast of NULL
 * shows whether the database knows a spelling, and what it means by it. Threads may share it.
 */
public final class TypeNames {
    private static final int MAX_LENGTH = 1_000_000_000;

    // Short enough for the smallest limit on an index's entries that is in common use.
    private static final int KEY_LENGTH = 450;
    private static final int UUID_LENGTH = 36;
    private static final int TEMPORAL_LENGTH = 48;
    private static final int FREE_DIGITS = 65;
    private static final int FREE_PLACES = 30;

    private final Sessions sessions;
    private final Features features;
    private final List<Listed> listed;
    private final Map<String, Optional<DataType>> meanings = new ConcurrentHashMap<>();

    /** A type, and what a column of it holds. */
    public record Declaration(String sql, DataType stored) {}

    /** A row of {@link DatabaseMetaData#getTypeInfo}, with 0 for a size that it does not give. */
    private record Listed(String name, int code, long size) {}

    public TypeNames(Sessions sessions, Features features) {
        this.sessions = sessions;
        this.features = features;
        listed = sessions.with(session -> new Metadata(session, features)
                .read(
                        DatabaseMetaData::getTypeInfo,
                        row -> new Listed(
                                row.getString("TYPE_NAME"), row.getInt("DATA_TYPE"), row.getLong("PRECISION"))));
    }

    /**
     * The type for some values, or one that stands in for it: a small number for a boolean, and otherwise text.
     *
     * @param keyed whether an index must take the column
     */
    public Declaration declare(DataType type, boolean keyed) {
        Kind kind = type.kind();
        return switch (kind) {
            case BOOLEAN -> first(kind, named(Types.BOOLEAN, Types.BIT)).orElseGet(() -> declare(Kind.INT16));
            case INT16 -> first(kind, named(Types.SMALLINT)).orElseGet(() -> decimal(5, 0));
            case INT32 -> first(kind, named(Types.INTEGER)).orElseGet(() -> decimal(10, 0));
            case INT64 -> first(kind, named(Types.BIGINT)).orElseGet(() -> decimal(19, 0));
            case FLOAT -> first(kind, named(Types.REAL), "BINARY_FLOAT").orElseGet(() -> declare(Kind.DOUBLE));
            case DOUBLE ->
                first(kind, named(Types.DOUBLE, Types.FLOAT), "DOUBLE PRECISION", "BINARY_DOUBLE")
                        .orElseGet(this::shortText);
            case DECIMAL -> type.scale() == DataType.ANY ? freeDecimal() : decimal(type.size(), type.scale());
            case DATE -> first(kind, named(Types.DATE)).orElseGet(() -> declare(Kind.TIMESTAMP));
            case TIME -> first(kind, List.of("TIME(6)", "TIME")).orElseGet(this::shortText);
            case TIMESTAMP ->
                first(kind, List.of("TIMESTAMP(6)", "DATETIME2(6)", "TIMESTAMP"))
                        .or(() -> first(kind, named(Types.TIMESTAMP)))
                        .orElseGet(this::shortText);
            case TIMESTAMPTZ ->
                first(kind, List.of("TIMESTAMP(6) WITH TIME ZONE", "DATETIMEOFFSET(6)"))
                        .orElseGet(this::shortText);
            case UUID -> first(kind, List.of("UUID", "UNIQUEIDENTIFIER")).orElseGet(() -> text(UUID_LENGTH, keyed));
            case BINARY -> varying(DataType.of(kind), keyed, List.of(Types.VARBINARY), Types.BLOB, Types.LONGVARBINARY);
            // A database's own JSON would not keep a document as it was written.
            case TEXT, JSON, NATIVE -> text(type.size(), keyed);
        };
    }

    public Declaration declare(Kind kind) {
        return declare(DataType.of(kind), false);
    }

    /** The longest text that can be compared and sorted, up to a limit. */
    public String sortedText(int limit) {
        long longest = find(Types.NVARCHAR, Types.VARCHAR)
                .map(Listed::size)
                .filter(size -> size > 0)
                .orElse((long) limit);
        // The limit may be in bytes, of which a character takes two.
        return text((int) Math.min(limit, longest < SqlColumn.UNLIMITED_LENGTH ? longest / 2 : longest), true)
                .sql();
    }

    /** A literal of the type that is declared for a boolean. */
    public String truth(boolean value) {
        return declare(Kind.BOOLEAN).sql().equalsIgnoreCase("BOOLEAN")
                ? (value ? "TRUE" : "FALSE")
                : (value ? "1" : "0");
    }

    /** The type of a 64-bit integer that numbers itself. */
    public String serial() {
        return named(Types.BIGINT).stream()
                .filter(name -> name.matches("(?i).* identity"))
                .findFirst()
                .orElseGet(() -> declare(Kind.INT64).sql() + " GENERATED BY DEFAULT AS IDENTITY");
    }

    /** An existing column's type, in a spelling that the database takes: a driver may give sizes that cannot be written. */
    public String spell(SqlColumn column) {
        String sized = column.declaration();
        if (!sized.endsWith(")") || column.code() == Types.CLOB || column.code() == Types.BLOB) {
            return sized;
        }
        String bare = sized.replaceFirst("\\(\\d+(,\\d+)?\\)$", "");
        return Stream.of(sized, bare + "(MAX)", bare)
                .filter(spelling -> meaning(spelling).isPresent())
                .findFirst()
                .orElse(sized);
    }

    private Declaration decimal(int digits, int places) {
        return find(Types.DECIMAL, Types.NUMERIC)
                .filter(type -> type.size() <= 0 || digits <= type.size())
                .map(type -> new Declaration(
                        type.name() + "(" + digits + "," + places + ")", DataType.decimal(digits, places)))
                .filter(type -> features.oneRow() == null || meaning(type.sql()).isPresent())
                .orElseGet(() -> text(digits + "-0.".length(), false));
    }

    /** A bare DECIMAL has no places, so without a type that floats there is only a wide one. */
    private Declaration freeDecimal() {
        return first(Kind.DECIMAL, List.of("DECFLOAT", "NUMBER"))
                .filter(type -> type.stored().scale() == DataType.ANY)
                .orElseGet(() -> {
                    int digits = (int) Math.min(
                            FREE_DIGITS,
                            find(Types.DECIMAL, Types.NUMERIC).map(Listed::size).orElse(0L));
                    return digits <= 0
                            ? text(DataType.ANY, true)
                            : decimal(digits, Math.min(FREE_PLACES, digits / 2 - 1));
                });
    }

    private Declaration shortText() {
        return text(TEMPORAL_LENGTH, false);
    }

    /** National text comes first, since the other kind may be in a code page. */
    private Declaration text(int length, boolean keyed) {
        return varying(
                DataType.text(length),
                keyed,
                List.of(Types.NVARCHAR, Types.VARCHAR),
                Types.NCLOB,
                Types.CLOB,
                Types.LONGNVARCHAR,
                Types.LONGVARCHAR);
    }

    private Declaration varying(DataType type, boolean keyed, List<Integer> codes, int... largeCodes) {
        Listed varying =
                find(codes.stream().mapToInt(Integer::intValue).toArray()).orElse(null);
        DataType unlimited = DataType.of(type.kind());
        if (varying != null) {
            boolean limited = type.size() != DataType.ANY && type.size() < SqlColumn.UNLIMITED_LENGTH;
            if (varying.size() <= 0 || varying.size() >= SqlColumn.UNLIMITED_LENGTH) {
                return limited
                        ? sized(varying, type, type.size())
                        : varying.size() <= 0
                                ? new Declaration(varying.name(), unlimited)
                                : new Declaration(
                                        SqlColumn.withSize(
                                                varying.name(), Long.toString(Math.min(varying.size(), MAX_LENGTH))),
                                        unlimited);
            } else if (limited
                    && type.size() <= varying.size()
                    && (features.oneRow() == null
                            || meaning(sized(varying, type, type.size()).sql()).isPresent())) {
                return sized(varying, type, type.size());
            } else if (keyed) {
                return sized(varying, type, (int) Math.min(varying.size(), KEY_LENGTH));
            } else if (meaning(varying.name() + "(MAX)").isPresent()) {
                return new Declaration(varying.name() + "(MAX)", unlimited);
            }
        }
        return find(largeCodes)
                .map(large -> new Declaration(large.name(), unlimited))
                .orElseThrow(() -> new UsageException("The target's driver lists no type for " + type
                        + ". Create the table by hand, or leave the column out."));
    }

    private static Declaration sized(Listed varying, DataType type, int length) {
        return new Declaration(
                SqlColumn.withSize(varying.name(), Integer.toString(length)),
                type.kind() == Kind.TEXT ? DataType.text(length) : type);
    }

    /** The first spelling that means this kind of value. Where nothing can be cast, the driver's list is believed. */
    private Optional<Declaration> first(Kind kind, List<String> spellings, String... others) {
        return Stream.concat(spellings.stream(), Stream.of(others))
                .flatMap(spelling -> (features.oneRow() == null
                                        && listed.stream()
                                                .anyMatch(type -> type.name().equalsIgnoreCase(spelling))
                                ? Optional.of(DataType.of(kind))
                                : meaning(spelling))
                        .filter(meant -> meant.kind() == kind).map(meant -> new Declaration(spelling, meant)).stream())
                .findFirst();
    }

    private Optional<DataType> meaning(String spelling) {
        return meanings.computeIfAbsent(
                spelling,
                unseen -> features.select("CAST(NULL AS " + spelling + ")")
                        .flatMap(query -> Sql.tried(() -> sessions.with(session -> Queries.over(
                                session,
                                query,
                                result -> SqlColumn.allOf(result.getMetaData())
                                        .get(0)
                                        .type())))));
    }

    private List<String> named(int... codes) {
        return withCodes(codes).map(Listed::name).toList();
    }

    /** A driver lists the closest match first, but some put the standard's own name later. */
    private Optional<Listed> find(int... codes) {
        List<Listed> all = withCodes(codes).toList();
        return all.stream()
                .filter(type -> type.code() == all.get(0).code()
                        && type.name()
                                .equalsIgnoreCase(JDBCType.valueOf(type.code()).name()))
                .findFirst()
                .or(() -> all.stream().findFirst());
    }

    private Stream<Listed> withCodes(int... codes) {
        return IntStream.of(codes).boxed().flatMap(code -> listed.stream().filter(type -> type.code() == code));
    }
}
