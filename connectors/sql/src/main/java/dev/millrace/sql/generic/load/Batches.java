package dev.millrace.sql.generic.load;

import dev.millrace.sql.generic.value.Cell;
import dev.millrace.sql.jdbc.RefusedException;
import dev.millrace.sql.jdbc.Session;
import java.sql.DataTruncation;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs prepared statements in batches. */
final class Batches {
    private Batches() {}

    /** Runs a statement for each row of values, and returns how many rows it changed. */
    static long run(Session session, String sql, List<Cell> cells, List<List<@Nullable Object>> rows) {
        return rows.isEmpty()
                ? 0
                : session.call(connection -> {
                    try (PreparedStatement statement = connection.prepareStatement(sql)) {
                        boolean together = rows.stream().allMatch(row -> Cell.canBatch(cells, row));
                        long changed = 0;
                        for (List<@Nullable Object> row : rows) {
                            Cell.bindAll(cells, statement, 1, row);
                            if (together) {
                                statement.addBatch();
                            } else {
                                changed += statement.executeUpdate();
                                refuseWarnings(statement);
                            }
                        }
                        for (int count : together ? statement.executeBatch() : new int[0]) {
                            changed += count == Statement.SUCCESS_NO_INFO ? 1 : count;
                        }
                        refuseWarnings(statement);
                        return changed;
                    }
                });
    }

    /** Runs a statement without parameters, and returns how many rows it changed. */
    static long run(Session session, String sql) {
        return session.call(connection -> {
            try (Statement statement = Session.plainStatement(connection)) {
                long changed = statement.executeUpdate(sql);
                refuseWarnings(statement);
                return changed;
            }
        });
    }

    /** Any warning but "no data", "NULL left out of a sum" and a trigger's own messages may mean a changed value. */
    private static void refuseWarnings(Statement statement) throws SQLException {
        for (SQLWarning warning = statement.getWarnings(); warning != null; warning = warning.getNextWarning()) {
            if (warning instanceof DataTruncation
                    || String.valueOf(warning.getSQLState()).matches("(?!01003)(01|22)...")) {
                throw new RefusedException("the target warned: " + warning.getMessage());
            }
        }
    }
}
