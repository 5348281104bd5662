package dev.millrace.sql.generic.catalog;

import dev.millrace.sdk.error.UsageException;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sql.generic.value.Cell;
import dev.millrace.sql.generic.value.SqlColumn;
import dev.millrace.sql.jdbc.Session;
import dev.millrace.sql.jdbc.Sql;
import java.sql.DatabaseMetaData;
import java.time.LocalDate;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What one database and its driver can do. Finding that out changes nothing.
 *
 * @param system the kind of database, which is only ever compared with another's
 * @param schema the connection's own, or empty if there are none
 * @param oneRow a query for one row, with {@code %s} for its values; null if none of the usual forms works
 * @param javaTime whether the driver takes and gives the classes of {@code java.time}
 */
public record Features(
        String system,
        @Nullable String catalog,
        String schema,
        String quote,
        int maxNameLength,
        boolean savepoints,
        @Nullable String oneRow,
        boolean javaTime) {
    private static final List<String> ONE_ROW =
            List.of("SELECT %s", "SELECT %s FROM DUAL", "SELECT %s FROM (VALUES (1)) one (n)");

    public static Features of(Session session) {
        String oneRow = ONE_ROW.stream()
                .filter(form -> Sql.tried(() -> session.strings(form.replace("%s", "1")))
                        .isPresent())
                .findFirst()
                .orElse(null);
        boolean javaTime = oneRow == null
                || Sql.tried(() -> session.query(
                                oneRow.replace("%s", "CAST(? AS DATE)"),
                                row -> row.getObject(1, LocalDate.class),
                                LocalDate.EPOCH))
                        .isPresent();
        String schema = Sql.tried(
                        () -> session.call(connection -> Objects.requireNonNullElse(connection.getSchema(), "")))
                .orElse("");
        return session.call(connection -> {
            DatabaseMetaData metadata = connection.getMetaData();
            return new Features(
                    "jdbc " + metadata.getDatabaseProductName(),
                    connection.getCatalog(),
                    schema,
                    metadata.getIdentifierQuoteString().strip(),
                    IntStream.of(metadata.getMaxTableNameLength(), metadata.getMaxColumnNameLength())
                            .filter(limit -> limit > 0)
                            .min()
                            .orElse(Integer.MAX_VALUE),
                    metadata.supportsTransactions() && metadata.supportsSavepoints(),
                    oneRow,
                    javaTime);
        });
    }

    /** A query for one row of these values, if there is one. */
    public Optional<String> select(String values) {
        return Optional.ofNullable(oneRow).map(form -> form.replace("%s", values));
    }

    /** A name in the database's own quotes. */
    public String name(String name) {
        if (quote.isEmpty() && !name.matches("\\w+")) {
            throw new UsageException("The driver cannot quote the name " + name + ". Read it with --query.");
        }
        return quote.isEmpty() ? name : quote + name.replace(quote, quote + quote) + quote;
    }

    public String name(TableName table) {
        return (table.schema().isEmpty() ? "" : name(table.schema()) + ".") + name(table.name());
    }

    public List<Cell> cells(List<SqlColumn> columns) {
        return columns.stream().map(column -> new Cell(column, javaTime)).toList();
    }
}
