package dev.millrace.sql.target;

import dev.millrace.sdk.error.UsageException;
import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.Table;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.target.ExistingTable;
import dev.millrace.sdk.target.LoadRequest;
import dev.millrace.sdk.target.Target;
import dev.millrace.sql.jdbc.Session;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** How one database describes, makes and changes tables. */
public interface TableDialect {
    Target.Traits traits();

    Optional<ExistingTable> inspect(Session session, TableName table);

    /** What {@link #inspect} throws for a view or the like. */
    static UsageException notATable(TableName name) {
        return new UsageException(
                name + " exists in the target but is not a table. Name another with --into or --rename.");
    }

    /** Makes the schema and the types that a load needs, outside any transaction. */
    default void prepare(Session session, LoadRequest request) {}

    /** The type of a new column. */
    String declare(Column column);

    /** For each column of an existing table, a declaration that stores and compares alike, without its constraints. */
    Map<String, String> looseDeclarations(Session session, ExistingTable table, List<String> key);

    /** Whether rows for an existing table need checks that only a stage can give them. */
    boolean needsStage(Session session, Table table);

    /**
     * Makes a stage with these declarations.
     *
     * @param durable whether its rows must survive a crash of the server
     */
    void createStage(Session session, TableName name, String columns, boolean durable);

    /** Makes the table that a request describes under another name, in the form that is quickest to fill. */
    void create(Session session, TableName name, LoadRequest request);

    /** Gives a table that {@link #create} made its own name, and its key if it has none yet. */
    void complete(Session session, TableName name, LoadRequest request);

    /** Keeps other writers out of a table, but not readers, and has constraints checked after each statement. */
    void lock(Session session, TableName table);

    /** Changes a column's type to a wider one. */
    void widen(Session session, TableName table, Column column);

    /** Called once rows have been written to a table that was there before. */
    default void written(Session session, Table table) {}

    /**
     * The fastest way to fill a table.
     *
     * @param into the request's own table, or a stage whose columns are declared like it
     * @param columns the columns of the batches: the request's, and perhaps the stage's own
     */
    Bulk bulk(Session session, TableName into, List<Column> columns, LoadRequest request);
}
