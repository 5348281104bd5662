package dev.millrace.bench.destination;

import static dev.millrace.bench.contest.BenchmarkException.expect;

import dev.millrace.bench.contest.Command;
import dev.millrace.bench.contest.Destination;
import dev.millrace.bench.data.Dataset;
import dev.millrace.bench.data.Type;
import java.io.IOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A table in a fresh MariaDB database.
 *
 * @param key the primary key that the tool must leave, if any
 */
public record MariadbTable(MariadbDatabase database, Dataset dataset, List<String> key) implements Destination {
    private static final String COLUMNS =
            " from information_schema.columns where table_schema = database() and table_name = '" + Dataset.TABLE + "'";

    @Override
    public void reset() throws IOException {
        database.recreate();
        Command.of("sync").run();
    }

    @Override
    public void verify() throws SQLException {
        try (Session session = database.connect()) {
            expect("durability", List.of("1"), session.list("select @@innodb_flush_log_at_trx_commit"));
            expect(
                    "columns",
                    dataset.declarations(type -> type.mariadb().split(" ")[0]),
                    session.list(
                            "select concat(column_name, ' ', column_type)" + COLUMNS + " order by ordinal_position"));
            expect("primary key", key, session.list("select column_name" + COLUMNS + " and column_key = 'PRI'"));
            expect("values", dataset.checksum(), session.checksum(dataset.columns(), MariadbTable::spell));
        }
    }

    private static @Nullable String spell(ResultSet row, int position, Type type) throws SQLException {
        String text = row.getString(position);
        if (text == null) {
            return null;
        }
        return type == Type.BOOLEAN
                ? Boolean.toString(row.getBoolean(position))
                : type == Type.TIMESTAMP ? text.replace(".000000", "") : text;
    }
}
