package dev.millrace.bench.destination;

import static dev.millrace.bench.contest.BenchmarkException.expect;

import dev.millrace.bench.contest.Destination;
import dev.millrace.bench.data.Dataset;
import dev.millrace.bench.data.Type;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A table in a fresh PostgreSQL database.
 *
 * @param preparation the statements to run before the tool starts
 * @param key the primary key that the tool must leave, if any
 */
public record PostgresTable(PostgresDatabase database, Dataset dataset, List<String> preparation, List<String> key)
        implements Destination {
    private static final String TABLE = "'" + Dataset.TABLE + "'::regclass";
    private static final String COLUMNS = "select attname || ' ' || format_type(atttypid, atttypmod) from pg_attribute"
            + " where attrelid = " + TABLE + " and attnum > 0 and not attisdropped order by attnum";
    private static final String KEY = "select attname from pg_constraint join pg_attribute on attrelid = conrelid"
            + " and attnum = any(conkey) where contype = 'p' and conrelid = " + TABLE;
    private static final String LOGGED = "select (relpersistence = 'p')::text from pg_class where oid = " + TABLE;

    @Override
    public void reset() throws SQLException {
        database.recreate();
        database.execute(preparation);
        database.execute(List.of("checkpoint"));
    }

    @Override
    public void verify() throws SQLException {
        try (Session session = database.connect()) {
            for (String setting : List.of("fsync", "synchronous_commit", "full_page_writes")) {
                expect(setting, List.of("on"), session.list("show " + setting));
            }
            expect("logging", List.of("true"), session.list(LOGGED));
            expect("columns", dataset.declarations(Type::postgres), session.list(COLUMNS));
            expect("primary key", key, session.list(KEY));
            expect("values", dataset.checksum(), session.checksum(dataset.columns(), PostgresTable::spell));
        }
    }

    static @Nullable String spell(ResultSet row, int position, Type type) throws SQLException {
        String text = row.getString(position);
        return text != null && type == Type.BOOLEAN ? Boolean.toString(text.equals("t")) : text;
    }
}
