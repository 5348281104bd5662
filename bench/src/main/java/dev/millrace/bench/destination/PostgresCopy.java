package dev.millrace.bench.destination;

import static dev.millrace.bench.contest.BenchmarkException.expect;

import dev.millrace.bench.contest.Destination;
import java.sql.SQLException;
import java.util.List;

/** A fresh PostgreSQL database that must end with all of another's tables, rows and indexes. */
public record PostgresCopy(PostgresDatabase database, PostgresDatabase source) implements Destination {
    private static final String CONTENTS = """
            select tablename || md5(query_to_xml(format('select * from %I order by 1', tablename), true, false, '')::text)
                || (select string_agg(indexdef, ';' order by indexname) from pg_indexes i where i.tablename = t.tablename)
            from pg_tables t where schemaname = 'public' and tablename !~ '^_millrace_' order by 1""";

    @Override
    public void reset() throws SQLException {
        database.recreate();
        database.execute(List.of("checkpoint"));
    }

    @Override
    public void verify() throws SQLException {
        try (Session original = source.connect();
                Session copy = database.connect()) {
            expect("tables", original.list(CONTENTS), copy.list(CONTENTS));
        }
    }
}
