package dev.millrace.sql.state;

import dev.millrace.sdk.schema.TableName;
import dev.millrace.sql.jdbc.Session;
import dev.millrace.sql.jdbc.Sql;
import java.util.function.BiConsumer;

/** The names and layout of the state tables in one schema. */
public record StateTables(String schema) {
    /** The table whose presence shows that all four are there. */
    public static final String STATE = TableName.RESERVED_PREFIX + "state";

    /** The version of this layout, stored in each row of state. */
    static final int FORMAT = 1;

    /** Picks one flow's table, given the flow, schema and table as parameters. */
    static final String OF_FLOW = " WHERE flow = ? AND schema_name = ? AND table_name = ?";

    /** Picks a table in any flow, given the schema and table as parameters. */
    static final String OF_TABLE = " WHERE schema_name = ? AND table_name = ?";

    /** Each flow's epoch and last publication. */
    String state() {
        return Sql.name(new TableName(schema, STATE));
    }

    /** The splits that an unpublished load has staged. */
    String parts() {
        return table("parts");
    }

    /** The fingerprints of content that tables were given. */
    String loaded() {
        return table("loaded");
    }

    /** Rejects. Those of an unpublished load have no run yet. */
    String rejects() {
        return table("rejects");
    }

    /** The table that shows that all are there comes last, since each may commit by itself. */
    void create(Session session, StateDialect dialect) {
        String owner = "flow " + dialect.keyType(1500) + " NOT NULL, schema_name " + dialect.keyType(700)
                + " NOT NULL, table_name " + dialect.keyType(400) + " NOT NULL, ";
        String position = "\"position\" " + dialect.keyType(400) + " NOT NULL, ";
        BiConsumer<String, String> create = (table, columns) -> session.execute("CREATE TABLE IF NOT EXISTS " + table
                + " (" + columns.replace("<text>", dialect.textType()) + ")" + dialect.tableOptions());
        create.accept(parts(), owner + position + """
        rows_read BIGINT NOT NULL, rows_rejected BIGINT NOT NULL, rows_keyless BIGINT NOT NULL,
        PRIMARY KEY (schema_name, table_name, flow, "position")""");
        create.accept(loaded(), owner + position + "PRIMARY KEY (schema_name, table_name, \"position\")");
        create.accept(
                rejects(),
                "id " + dialect.serialKey() + ", " + owner + """
        run <text>, "position" <text>, rejected_at <text> NOT NULL, origin <text> NOT NULL, line BIGINT,
        byte_offset BIGINT, "raw" %s NOT NULL, terminator <text> NOT NULL, row_key <text>, reason <text> NOT NULL,
        replay_with <text> NOT NULL, latest BOOLEAN DEFAULT FALSE NOT NULL, status %s DEFAULT 'NEW' NOT NULL""".formatted(dialect.bytesType(), dialect.keyType(16)));
        dialect.index(
                session,
                TableName.RESERVED_PREFIX + "rejects_by_table",
                rejects(),
                "schema_name, table_name, flow, id");
        create.accept(state(), owner + """
        format INTEGER NOT NULL, epoch BIGINT NOT NULL, claimed_by <text> NOT NULL, loading <text>, run <text>,
        latest BOOLEAN, source <text>, definition <text>, "mode" <text>, "identity" <text>, created BOOLEAN,
        "position" <text>, published_at <text>, rows_read BIGINT, rows_written BIGINT, rows_deleted BIGINT,
        rows_skipped BIGINT, rows_rejected BIGINT, PRIMARY KEY (schema_name, table_name, flow)""");
    }

    private String table(String suffix) {
        return Sql.name(new TableName(schema, TableName.RESERVED_PREFIX + suffix));
    }
}
