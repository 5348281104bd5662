package dev.millrace.sql.difference;

import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.state.Deletes;
import dev.millrace.sdk.target.LoadRequest;
import dev.millrace.sql.jdbc.Session;
import dev.millrace.sql.jdbc.Sql;

/** A table of rows that wait to be compared with their target: the load's columns, and the two named here. */
public record Stage(TableName name) {
    /** The row's locator. NULL for a row that passed through. */
    public static final String LOCATOR = TableName.RESERVED_PREFIX + "row";

    /** Not NULL for a row that only names a key: one to delete if it is among changes, and otherwise one to keep. */
    public static final String KEEP = TableName.RESERVED_PREFIX + "keep";

    /** The stage as {@code s}, without the kept keys, for a FROM. More conditions may follow. */
    String rows() {
        return sql() + " s WHERE s." + Sql.name(KEEP) + " IS NULL";
    }

    /** A condition for a row of a load of changes being a delete. */
    public static String isDelete(String alias) {
        return alias + "." + Sql.name(KEEP) + " IS NOT NULL AND " + alias + "." + Sql.name(LOCATOR) + " >= 0";
    }

    /** A condition for a row being the key of a reject. */
    public static String isReject(String alias) {
        return alias + "." + Sql.name(KEEP) + " IS NOT NULL AND " + alias + "." + Sql.name(LOCATOR) + " = -1";
    }

    /** A condition to add for a row of the request's table not being softly deleted. */
    public static String andIsLive(String alias, LoadRequest request) {
        return request.table().column(Deletes.COLUMN).isPresent()
                ? " AND " + alias + "." + Sql.name(Deletes.COLUMN) + " IS NULL"
                : "";
    }

    /**
     * Leaves of each key's writes and deletes only those that still count: a write that no hard delete follows, and a
     * delete that no write follows.
     *
     * @param sameKey a condition for the rows {@code s} and {@code d} having one key in the target
     * @param sameSpelling the same, whatever the collation
     */
    public void dropOvertaken(Session session, Deletes deletes, String sameKey, String sameSpelling) {
        String locator = Sql.name(LOCATOR);
        String pairs = " AS overtaken FROM " + sql() + " s, " + sql() + " d WHERE s." + Sql.name(KEEP) + " IS NULL AND "
                + isDelete("d") + " AND ";
        // MySQL reads a table that it changes only through a copy.
        String drop = "DELETE FROM " + sql() + " WHERE " + locator + " IN (SELECT overtaken FROM (SELECT DISTINCT ";
        if (deletes == Deletes.HARD) {
            session.execute(drop + "s." + locator + pairs + sameSpelling + " AND s." + locator + " < d." + locator
                    + ") copied)");
        }
        session.execute(drop + "d." + locator + pairs + sameKey
                + (deletes == Deletes.HARD ? "" : " AND s." + locator + " > d." + locator) + ") copied)");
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
