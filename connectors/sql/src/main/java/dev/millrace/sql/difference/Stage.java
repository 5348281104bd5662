package dev.millrace.sql.difference;

import dev.millrace.sdk.schema.TableName;
import dev.millrace.sql.jdbc.Session;
import dev.millrace.sql.jdbc.Sql;

/** A table of rows that wait to be compared with their target: the load's columns, and the two named here. */
public record Stage(TableName name) {
    /** The row's locator. NULL for a row that passed through. */
    public static final String LOCATOR = TableName.RESERVED_PREFIX + "row";

    /** Not NULL for a row that only names a key to keep. */
    public static final String KEEP = TableName.RESERVED_PREFIX + "keep";

    /** The stage as {@code s}, without the kept keys, for a FROM. More conditions may follow. */
    String rows() {
        return sql() + " s WHERE s." + Sql.name(KEEP) + " IS NULL";
    }

    public String sql() {
        return Sql.name(name);
    }

    /** The number of rows, without the kept keys. */
    public long count(Session session) {
        return session.number("SELECT count(*) FROM " + rows());
    }

    /** The name of a temporary table that belongs to this stage. */
    TableName scratch(String purpose) {
        return TableName.of(name.name() + "_" + purpose);
    }
}
