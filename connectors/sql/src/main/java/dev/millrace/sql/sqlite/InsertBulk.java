package dev.millrace.sql.sqlite;

import dev.millrace.sdk.batch.Batch;
import dev.millrace.sdk.batch.Rows;
import dev.millrace.sql.jdbc.Session;
import dev.millrace.sql.jdbc.Sql;
import dev.millrace.sql.target.Bulk;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConnection;
import org.sqlite.core.CoreStatement;

/** Fills a table with INSERT statements of many rows each. */
final class InsertBulk implements Bulk {
    private static final int VALUES_PER_STATEMENT = 1000;

    private final String insertInto;
    private final List<Storage> columns;
    private final int rowsPerStatement;

    InsertBulk(String insertInto, List<Storage> columns) {
        this.insertInto = insertInto;
        this.columns = columns;
        rowsPerStatement = Math.max(1, VALUES_PER_STATEMENT / columns.size());
    }

    @Override
    public Rows encode(Batch batch) {
        return batch.withColumns(Storage.encode(columns, batch));
    }

    @Override
    public Channel open(Session session) {
        return new InsertChannel(session);
    }

    private final class InsertChannel implements Channel {
        private final Session session;
        private final Map<Integer, PreparedStatement> statements = new HashMap<>();
        private long written;

        InsertChannel(Session session) {
            this.session = session;
        }

        @Override
        public void send(Rows rows, boolean passingThrough) {
            Batch batch = (Batch) rows;
            long total = written;
            written = 0;
            for (int from = 0, count; from < batch.size(); from += count) {
                // Few sizes, so that few statements are prepared.
                count = batch.size() - from >= rowsPerStatement
                        ? rowsPerStatement
                        : Integer.highestOneBit(batch.size() - from);
                total += insert(batch, from, count);
            }
            written = total;
        }

        @Override
        public long finish() {
            long total = written;
            written = 0;
            return total;
        }

        @Override
        public void close() {
            try {
                for (PreparedStatement statement : statements.values()) {
                    statement.close();
                }
            } catch (SQLException failure) {
                session.discard();
            }
        }

        private int insert(Batch batch, int from, int count) {
            @Nullable Object[] parameters = new Object[count * columns.size()];
            for (int column = 0; column < columns.size(); column++) {
                columns.get(column).bind(batch.column(column), from, count, parameters, column, columns.size());
            }
            return session.call(connection -> {
                // The driver closes a statement that fails, so it is only kept once it has run.
                PreparedStatement statement = statements.remove(count);
                if (statement == null) {
                    statement = connection.prepareStatement(sql(count));
                }
                // Straight to the driver's core, which saves a call and a copy for each value.
                int inserted = Math.toIntExact(connection
                        .unwrap(SQLiteConnection.class)
                        .getDatabase()
                        .executeUpdate((CoreStatement) statement, parameters));
                statements.put(count, statement);
                return inserted;
            });
        }

        private String sql(int rows) {
            return insertInto + " VALUES "
                    + String.join(", ", Collections.nCopies(rows, "(" + Sql.marks(columns.size()) + ")"));
        }
    }
}
