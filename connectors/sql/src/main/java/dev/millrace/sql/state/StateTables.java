package dev.millrace.sql.state;

import dev.millrace.sdk.schema.TableName;
import dev.millrace.sql.jdbc.Session;
import dev.millrace.sql.jdbc.Sql;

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

    private static final String OWNER = "flow TEXT NOT NULL, schema_name TEXT NOT NULL, table_name TEXT NOT NULL";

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

    void create(Session session, StateDialect dialect) {
        session.execute("CREATE TABLE IF NOT EXISTS " + state() + " (" + OWNER + """
                , format INTEGER NOT NULL, epoch BIGINT NOT NULL, claimed_by TEXT NOT NULL, loading TEXT,
                run TEXT, latest BOOLEAN, source TEXT, definition TEXT, mode TEXT, identity TEXT, created BOOLEAN,
                position TEXT, published_at TEXT, rows_read BIGINT, rows_written BIGINT, rows_deleted BIGINT,
                rows_skipped BIGINT, rows_rejected BIGINT, PRIMARY KEY (schema_name, table_name, flow))""");
        session.execute("CREATE TABLE IF NOT EXISTS " + parts() + " (" + OWNER + """
                , position TEXT NOT NULL, rows_read BIGINT NOT NULL, rows_rejected BIGINT NOT NULL,
                rows_keyless BIGINT NOT NULL, PRIMARY KEY (schema_name, table_name, flow, position))""");
        session.execute("CREATE TABLE IF NOT EXISTS " + loaded() + " (" + OWNER
                + ", position TEXT NOT NULL, PRIMARY KEY (schema_name, table_name, position))");
        session.execute("CREATE TABLE IF NOT EXISTS " + rejects() + " (id " + dialect.serialKey() + ", " + OWNER
                + ", run TEXT, position TEXT, rejected_at TEXT NOT NULL, origin TEXT NOT NULL, line BIGINT,"
                + " byte_offset BIGINT, raw " + dialect.bytesType()
                + " NOT NULL, terminator TEXT NOT NULL, row_key TEXT, reason TEXT NOT NULL, replay_with TEXT NOT NULL,"
                + " latest BOOLEAN NOT NULL DEFAULT FALSE, status TEXT NOT NULL DEFAULT 'NEW')");
        session.execute("CREATE INDEX IF NOT EXISTS " + TableName.RESERVED_PREFIX + "rejects_by_table ON " + rejects()
                + " (schema_name, table_name, flow, id)");
    }

    private String table(String suffix) {
        return Sql.name(new TableName(schema, TableName.RESERVED_PREFIX + suffix));
    }
}
