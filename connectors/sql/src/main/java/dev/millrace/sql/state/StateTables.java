package dev.millrace.sql.state;

import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.state.Note;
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

    /** Flows' notes. It is made when first needed. */
    String notes() {
        return table("notes");
    }

    void createNotes(Session session, StateDialect dialect) {
        dialect.create(
                session,
                name("notes"),
                "holder " + dialect.numberType() + " NOT NULL, kind " + dialect.keyType(64)
                        + " NOT NULL, name " + dialect.keyType(Note.MAX_NAME_BYTES) + " NOT NULL, content "
                        + dialect.bytesType()
                        + ", written_at " + dialect.numberType() + " NOT NULL, PRIMARY KEY (holder, kind, name)");
    }

    /** Keeps the runs of every flow that writes a table from committing, until the transaction ends. */
    public void holdFlowsOf(Session session, TableName table) {
        session.execute("UPDATE " + state() + " SET epoch = epoch" + OF_TABLE, table.schema(), table.name());
    }

    /**
     * The table that shows that all are there comes last, since each may commit by itself. A column whose value may be
     * empty allows NULL, which some databases store instead.
     */
    void create(Session session, StateDialect dialect) {
        String owner = "flow " + dialect.keyType(1500) + " NOT NULL, schema_name " + dialect.keyType(700)
                + " NOT NULL, table_name " + dialect.keyType(400) + " NOT NULL, ";
        String position = "\"position\" " + dialect.keyType(400) + " NOT NULL, ";
        BiConsumer<String, String> create = (suffix, columns) -> dialect.create(
                session,
                name(suffix),
                columns.replace("<text>", dialect.textType())
                        .replace("<sorted>", dialect.sortedType())
                        .replace("<number>", dialect.numberType())
                        .replace("<boolean>", dialect.booleanType()));
        create.accept("parts", owner + position + """
        rows_read <number> NOT NULL, rows_rejected <number> NOT NULL, rows_keyless <number> NOT NULL,
        PRIMARY KEY (schema_name, table_name, flow, "position")""");
        create.accept("loaded", owner + position + "PRIMARY KEY (schema_name, table_name, \"position\")");
        String digest = dialect.comparesBytes() ? "" : ", " + RejectLog.DIGEST + " " + dialect.keyType(64);
        create.accept(
                "rejects",
                "id " + dialect.serialKey() + ", " + owner
                        + """
        run <sorted>, "position" <sorted>, rejected_at <sorted> NOT NULL, origin <sorted>, line <number>,
        byte_offset <number>, "raw" %s, terminator <sorted>, row_key <sorted>, reason <text> NOT NULL,
        replay_with <text>, latest <boolean> DEFAULT %s NOT NULL, status %s DEFAULT 'NEW' NOT NULL""".formatted(dialect.bytesType(), dialect.truth(false), dialect.keyType(16)) + digest);
        dialect.index(
                session,
                TableName.RESERVED_PREFIX + "rejects_by_table",
                rejects(),
                "schema_name, table_name, flow, id");
        create.accept("state", owner + """
        format INTEGER NOT NULL, epoch <number> NOT NULL, claimed_by <sorted> NOT NULL, loading <sorted>, run <sorted>,
        latest <boolean>, source <text>, definition <text>, "mode" <sorted>, "identity" <sorted>, created <boolean>,
        "position" <sorted>, published_at <sorted>, rows_read <number>, rows_written <number>, rows_deleted <number>,
        rows_skipped <number>, rows_rejected <number>, PRIMARY KEY (schema_name, table_name, flow)""");
    }

    private String table(String suffix) {
        return Sql.name(name(suffix));
    }

    private TableName name(String suffix) {
        return new TableName(schema, TableName.RESERVED_PREFIX + suffix);
    }
}
