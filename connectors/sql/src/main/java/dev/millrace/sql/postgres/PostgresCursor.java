package dev.millrace.sql.postgres;

import dev.millrace.sdk.source.CursorScale;
import dev.millrace.sql.jdbc.Session;
import dev.millrace.sql.jdbc.Sql;
import dev.millrace.sql.jdbc.SqlCursorColumn;
import java.math.BigDecimal;
import java.util.Optional;
import java.util.function.Function;

/** A cursor in PostgreSQL. */
final class PostgresCursor extends SqlCursorColumn {
    private final PostgresSource source;
    private final String name;
    private final long table;

    /** Takes the table's object id, or 0 for a query. */
    PostgresCursor(PostgresSource source, CursorScale scale, String name, long table, String from, Reading reading) {
        super(scale, Sql.name(name), from, reading);
        this.source = source;
        this.name = name;
        this.table = table;
    }

    @Override
    protected <T> T now(Function<Session, T> work) {
        return source.now(work);
    }

    /** A wall clock is about to go back if it will have gained less than two hours in two hours. */
    @Override
    public Optional<BigDecimal> clock() {
        String clock = scale() == CursorScale.INSTANT
                ? "now()"
                : "least(localtimestamp, (now() + '2 hours')::timestamp - interval '2 hours')";
        return parse(now(open -> open.strings("SELECT " + clock + "::text")).get(0));
    }

    /** A column that names no sequence of its own could be filled from any. */
    @Override
    public Optional<String> doubt() {
        return now(open -> open.strings("""
                WITH own AS (
                  SELECT unnest(ARRAY[d.objid, d.refobjid]) AS sequence FROM pg_attribute a
                  LEFT JOIN pg_attrdef f ON adrelid = attrelid AND adnum = attnum
                  JOIN pg_depend d ON d.classid = 'pg_attrdef'::regclass AND d.objid = f.oid
                    OR d.deptype = 'i' AND d.refobjid = attrelid AND d.refobjsubid = attnum
                  WHERE attrelid = ?::oid AND attname = ?)
                SELECT 'the source is a standby, which does not see the transactions of its primary' WHERE pg_is_in_recovery()
                UNION ALL SELECT 'the table is filled elsewhere' FROM pg_class WHERE oid = ?::oid AND relkind IN ('f', 'm')
                UNION ALL SELECT 'sequence ' || seqrelid::regclass || ' caches values, so they are used out of order'
                FROM pg_sequence WHERE ? AND seqcache > 1 AND (seqrelid IN (TABLE own)
                  OR NOT EXISTS (SELECT FROM pg_sequence WHERE seqrelid IN (TABLE own)))""", table, name, table, scale() == CursorScale.NUMBER)).stream()
                .findFirst();
    }

    /** ALTER TYPE ... USING can rewrite a column and leave its type as it was, but not its row in the catalogue. */
    @Override
    public String version() {
        return now(open -> String.join(
                ",",
                open.strings(
                        "SELECT xmin::text FROM pg_attribute WHERE attrelid = ?::oid AND attnum > 0 ORDER BY attnum",
                        table)));
    }
}
