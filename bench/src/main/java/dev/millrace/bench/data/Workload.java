package dev.millrace.bench.data;

import static java.util.stream.Collectors.joining;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * The same changes to a dataset's table in any database. No row changes twice, so no tool can save work by compacting.
 * Inserts copy rows with odd keys to rising new keys, and updates and deletes are scattered over the even ones.
 *
 * @param columns the key first
 * @param changed the number that updates raise
 * @param inserts how many each transaction has, as with {@code updates} and {@code deletes}
 */
public record Workload(
        List<String> columns, String changed, long rows, int transactions, int inserts, int updates, int deletes) {
    private static final long PRIME = 1_000_003;

    public static Workload of(Dataset dataset, long transactions, int inserts, int updates, int deletes) {
        String changed = dataset.columns().stream()
                .filter(column -> column.type() == Type.MONEY)
                .findFirst()
                .orElseThrow()
                .name();
        return new Workload(
                dataset.columns().stream().map(Column::name).toList(),
                changed,
                dataset.rows(),
                (int) Math.max(1, transactions),
                inserts,
                updates,
                deletes);
    }

    /** Reads {@link #argument}. */
    public static Workload parse(String argument) {
        String[] parts = argument.split(";");
        return new Workload(
                List.of(parts[0].split(",")),
                parts[1],
                Long.parseLong(parts[2]),
                Integer.parseInt(parts[3]),
                Integer.parseInt(parts[4]),
                Integer.parseInt(parts[5]),
                Integer.parseInt(parts[6]));
    }

    /** As one word of a command line. */
    public String argument() {
        return Stream.of(String.join(",", columns), changed, rows, transactions, inserts, updates, deletes)
                .map(Object::toString)
                .collect(joining(";"));
    }

    public long changes() {
        return (long) transactions * (inserts + updates + deletes);
    }

    public String key() {
        return columns.get(0);
    }

    /** The table's highest key once a transaction, counted from 0, has committed. */
    public long highestKeyAfter(int transaction) {
        return rows + 2L * (transaction + 1) * inserts - 1;
    }

    /** Makes all the changes. Without {@code grouped}, each statement commits by itself. */
    public void apply(Connection connection, boolean grouped) throws SQLException {
        connection.setAutoCommit(!grouped);
        for (int transaction = 0; transaction < transactions; transaction++) {
            write(connection, transaction);
            if (grouped) {
                connection.commit();
            }
        }
    }

    /** Runs one transaction's statements, and does not commit. */
    public void write(Connection connection, int transaction) throws SQLException {
        long first = (long) transaction * (updates + deletes);
        String copied = LongStream.range((long) transaction * inserts, (transaction + 1L) * inserts)
                .mapToObj(index -> Long.toString(2 * index + 1))
                .collect(joining(","));
        try (Statement statement = connection.createStatement()) {
            statement.execute("insert into " + Dataset.TABLE + " select " + key() + " + " + rows + ", "
                    + String.join(", ", columns.subList(1, columns.size())) + " from " + Dataset.TABLE + " where "
                    + key() + " in (" + copied + ")");
            statement.execute("update " + Dataset.TABLE + " set " + changed + " = round(coalesce(" + changed
                    + ", 0) + 1, 2)" + scattered(first, updates));
            if (deletes > 0) {
                statement.execute("delete from " + Dataset.TABLE + scattered(first + updates, deletes));
            }
        }
    }

    private String scattered(long first, int count) {
        return LongStream.range(first, first + count)
                .mapToObj(index -> Long.toString(2 + 2 * (index * PRIME % (rows / 2))))
                .collect(joining(",", " where " + key() + " in (", ")"));
    }
}
