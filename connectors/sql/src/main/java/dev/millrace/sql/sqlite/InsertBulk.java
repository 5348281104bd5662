package dev.millrace.sql.sqlite;

import dev.millrace.sdk.batch.Batch;
import dev.millrace.sdk.batch.Rows;
import dev.millrace.sdk.batch.Vector;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sql.jdbc.Session;
import dev.millrace.sql.jdbc.Sql;
import dev.millrace.sql.target.Bulk;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Fills a table with INSERT statements of many rows each. */
final class InsertBulk implements Bulk {
    private static final int VALUES_PER_STATEMENT = 1000;

    private final TableName table;
    private final List<Storage> columns;
    private final int rowsPerStatement;

    InsertBulk(TableName table, List<Storage> columns) {
        this.table = table;
        this.columns = columns;
        rowsPerStatement = Math.max(1, VALUES_PER_STATEMENT / columns.size());
    }

    @Override
    public Rows encode(Batch batch) {
        return batch;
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
            return session.call(connection -> {
                // The driver closes a statement that fails, so it is only kept once it has run.
                PreparedStatement statement = statements.remove(count);
                if (statement == null) {
                    statement = connection.prepareStatement(sql(count));
                }
                for (int column = 0; column < columns.size(); column++) {
                    Vector values = batch.column(column);
                    Storage storage = columns.get(column);
                    for (int row = 0; row < count; row++) {
                        statement.setObject(
                                row * columns.size() + column + 1,
                                values.isNull(from + row) ? null : storage.value(values, from + row));
                    }
                }
                int inserted = statement.executeUpdate();
                statements.put(count, statement);
                return inserted;
            });
        }

        private String sql(int rows) {
            String names = Sql.names(columns.stream().map(Storage::name).toList());
            return new SqliteDifferences().insertInto(Sql.name(table), names) + " VALUES "
                    + String.join(", ", Collections.nCopies(rows, "(" + Sql.marks(columns.size()) + ")"));
        }
    }
}
