package dev.millrace.sql.postgres.catalog;

import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.DataType;
import dev.millrace.sdk.schema.Kind;
import dev.millrace.sdk.schema.NativeType;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sql.jdbc.Session;
import dev.millrace.sql.jdbc.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.Oid;

/** Maps one database's types to Millrace's, and says how to make its user-defined ones elsewhere. */
public final class PostgresTypes {
    public static final String SYSTEM = "postgres";

    public static final int MAX_NAME_BYTES = 63;
    public static final Set<String> SYSTEM_COLUMNS = Set.of("tableoid", "xmin", "cmin", "xmax", "cmax", "ctid");

    // Built-in types with a limit that rounds or cuts a value on its way in, which only the server can foresee.
    private static final Pattern ROUNDING = Pattern.compile(
            "(numeric|character|time|interval)( varying|stamp)?(\\(.*| (year|month|day|hour|minute|second).*)");
    private static final long FIRST_USER_OID = 16384;
    private static final int HEADER_BYTES = 4;
    private static final int MAX_PRECISION = 1000;
    private static final int MAX_LENGTH = 10 << 20;

    private final Map<List<Long>, Resolved> known = new ConcurrentHashMap<>();

    /**
     * A type with its modifier.
     *
     * @param base its declaration without any domain
     * @param portable whether its binary form means the same in another database
     */
    record Resolved(DataType dataType, NativeType nativeType, String base, boolean portable) {}

    /** A row of {@code pg_type}. {@code inner} is the type of its base, element, bounds or ranges. */
    private record Entry(
            String declaration,
            String name,
            String kind,
            long inner,
            int innerModifier,
            boolean sendable,
            @Nullable String extension) {}

    /** What to say of a column that has the name of one of PostgreSQL's own. */
    public static String taken(TableName table, String column) {
        return "Column " + column + " of " + table
                + " has a name that PostgreSQL keeps for itself. Give it another with --rename OLD=NEW.";
    }

    /** The type that a new column gets. */
    public static String declare(Column column) {
        NativeType own = column.nativeType();
        if (own != null && own.system().equals(SYSTEM)) {
            return own.declaration();
        }
        DataType type = column.type();
        String fraction = type.scale() == DataType.ANY ? "" : "(" + type.scale() + ")";
        return switch (type.kind()) {
            case BOOLEAN -> "boolean";
            case INT16 -> "smallint";
            case INT32 -> "integer";
            case INT64 -> "bigint";
            case FLOAT -> "real";
            case DOUBLE -> "double precision";
            case DECIMAL ->
                type.scale() == DataType.ANY || type.size() > MAX_PRECISION
                        ? "numeric"
                        : "numeric(" + type.size() + "," + type.scale() + ")";
            case TEXT, NATIVE ->
                type.size() == DataType.ANY || type.size() > MAX_LENGTH
                        ? "text"
                        : "character varying(" + type.size() + ")";
            case BINARY -> "bytea";
            case DATE -> "date";
            case TIME -> "time" + fraction;
            case TIMESTAMP -> "timestamp" + fraction;
            case TIMESTAMPTZ -> "timestamptz" + fraction;
            case UUID -> "uuid";
            // Unlike jsonb, it keeps the text as it is.
            case JSON -> "json";
        };
    }

    /** Whether the server would round or cut a value of this column's type, rather than refuse it. */
    public static boolean isRounding(Column column) {
        return column.type().kind() == Kind.NATIVE
                && ROUNDING.matcher(declare(column)).matches();
    }

    /** A rounding type without its limit, and with a check that refuses what the limit would have changed. */
    public static String declareExact(Column column) {
        String declared = declare(column);
        String name = Sql.name(column.name());
        String unlimited = declared.replaceAll("\\(.*?\\)| (year|month|day|hour|minute|second|to)\\b", "")
                .replaceFirst("^character(?! v)", "bpchar");
        return unlimited + " CONSTRAINT " + Sql.name(column.name() + " would be rounded") + " CHECK (" + name + " = "
                + name + "::" + declared + ")";
    }

    Resolved resolve(Session session, long oid, int modifier) {
        List<Long> key = List.of(oid, (long) modifier);
        Resolved resolved = known.get(key);
        if (resolved == null) {
            resolved = resolve(session, oid, modifier, entry(session, oid, modifier));
            known.put(key, resolved);
        }
        return resolved;
    }

    private Resolved resolve(Session session, long oid, int modifier, Entry entry) {
        DataType unknown = DataType.of(Kind.NATIVE);
        if (oid < FIRST_USER_OID && !entry.kind().equals("d")) {
            // The reg* types are numbers that name objects of one database.
            boolean portable = entry.sendable() && !entry.declaration().startsWith("reg");
            return new Resolved(
                    builtIn((int) oid, modifier),
                    new NativeType(SYSTEM, entry.declaration()),
                    entry.declaration(),
                    portable);
        }
        List<NativeType.Definition> definitions = new ArrayList<>();
        Resolved inner = entry.inner() == 0 ? null : resolve(session, entry.inner(), entry.innerModifier());
        if (inner != null) {
            definitions.addAll(inner.nativeType().definitions());
        }
        TypeDefinitions own = new TypeDefinitions(session, oid, entry.name());
        String innerType = inner == null ? "" : inner.nativeType().declaration();
        if (entry.extension() != null) {
            definitions.add(own.fromExtension(entry.extension()));
        } else {
            switch (entry.kind()) {
                case "e" -> definitions.add(own.enumeration());
                case "d" -> definitions.add(own.domain(innerType));
                case "r" -> definitions.add(own.range(innerType));
                case "c" -> definitions.addAll(own.composite(this));
                default -> {
                    // Arrays and multiranges come into being with the type that they hold.
                }
            }
        }
        NativeType type = new NativeType(SYSTEM, entry.declaration(), List.copyOf(definitions));
        if (inner != null && entry.kind().equals("d")) {
            // The binary form of jsonb is told by the declaration, which a domain hides.
            return new Resolved(
                    inner.base().equals("jsonb") ? unknown : inner.dataType(), type, inner.base(), inner.portable());
        }
        // The binary forms of arrays and composites hold the numbers of their types, which differ between databases.
        boolean portable =
                entry.kind().equals("e") || (inner != null && entry.kind().equals("r") && inner.portable());
        return new Resolved(unknown, type, entry.declaration(), portable);
    }

    private static Entry entry(Session session, long oid, int modifier) {
        return session.query(
                        """
                SELECT CASE WHEN n.nspname <> 'pg_catalog' AND pg_type_is_visible(coalesce(e.oid, t.oid))
                    THEN quote_ident(n.nspname) || '.' ELSE '' END || format_type(t.oid, ?),
                  quote_ident(n.nspname) || '.' || quote_ident(t.typname), t.typtype,
                  coalesce(nullif(t.typbasetype, 0), e.oid, (SELECT rngsubtype FROM pg_range WHERE rngtypid = t.oid),
                    (SELECT refobjid FROM pg_depend WHERE t.typtype = 'm' AND classid = 'pg_type'::regclass
                      AND objid = t.oid AND deptype = 'i'), 0),
                  t.typtypmod, coalesce(e.typsend, t.typsend)::oid <> 0,
                  (SELECT x.extname FROM pg_depend d JOIN pg_extension x ON x.oid = d.refobjid
                    WHERE e.oid IS NULL AND d.classid = 'pg_type'::regclass AND d.objid = t.oid AND d.deptype = 'e')
                FROM pg_type t JOIN pg_namespace n ON n.oid = t.typnamespace
                LEFT JOIN pg_type e ON e.oid = t.typelem AND e.typarray = t.oid WHERE t.oid = ?""",
                        row -> new Entry(
                                row.getString(1),
                                row.getString(2),
                                row.getString(3),
                                row.getLong(4),
                                row.getInt(5),
                                row.getBoolean(6),
                                row.getString(7)),
                        modifier,
                        oid)
                .get(0);
    }

    private static DataType builtIn(int oid, int modifier) {
        return switch (oid) {
            case Oid.BOOL -> DataType.of(Kind.BOOLEAN);
            case Oid.INT2 -> DataType.of(Kind.INT16);
            case Oid.INT4 -> DataType.of(Kind.INT32);
            case Oid.INT8 -> DataType.of(Kind.INT64);
            case Oid.FLOAT4 -> DataType.of(Kind.FLOAT);
            case Oid.FLOAT8 -> DataType.of(Kind.DOUBLE);
            case Oid.NUMERIC -> numeric(modifier);
            case Oid.TEXT -> DataType.TEXT;
            case Oid.NAME -> DataType.text(MAX_NAME_BYTES);
            case Oid.VARCHAR, Oid.BPCHAR -> DataType.text(modifier < 0 ? DataType.ANY : modifier - HEADER_BYTES);
            case Oid.BYTEA -> DataType.of(Kind.BINARY);
            case Oid.DATE -> DataType.of(Kind.DATE);
            case Oid.TIME -> new DataType(Kind.TIME, DataType.ANY, modifier);
            case Oid.TIMESTAMP -> new DataType(Kind.TIMESTAMP, DataType.ANY, modifier);
            case Oid.TIMESTAMPTZ -> new DataType(Kind.TIMESTAMPTZ, DataType.ANY, modifier);
            case Oid.UUID -> DataType.of(Kind.UUID);
            case Oid.JSON, Oid.JSONB -> DataType.of(Kind.JSON);
            default -> DataType.of(Kind.NATIVE);
        };
    }

    private static DataType numeric(int modifier) {
        if (modifier < 0) {
            return DataType.of(Kind.DECIMAL);
        }
        int precision = (modifier - HEADER_BYTES) >> 16;
        // Eleven bits with a sign. A negative scale rounds to tens or more, which is PostgreSQL's own affair.
        int scale = (modifier - HEADER_BYTES) << 21 >> 21;
        return scale < 0 ? DataType.of(Kind.NATIVE) : DataType.decimal(Math.max(precision, scale), scale);
    }
}
