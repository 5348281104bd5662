package dev.millrace.sql.difference;

import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sql.jdbc.Session;
import java.util.List;

/** What comparing and changing rows needs to know about a database. */
public interface DifferenceDialect {
    /** Expressions that are all equal for two values only if the values are identical, whatever the collation. */
    List<String> identityOf(Column column, String value);

    /** An expression for a value's text. */
    String textOf(String value);

    /** The hidden columns that locate a row in its table. */
    List<String> rowAddress();

    /** Whether two tables that were given the same rows in the same order have them at the same addresses. */
    default boolean addressesFollowOrder() {
        return false;
    }

    /** What follows an INSERT's columns so that it may set those which the database would fill itself. */
    default String overriding() {
        return "";
    }

    /** Helps the database to search a working table by these columns. */
    void prepareSearch(Session session, TableName table, List<String> columns);

    /** Runs statements with foreign keys checked only after the last, and returns the rows that each changed. */
    List<Long> executeTogether(Session session, List<String> statements);

    /** How a table is to be changed, as the catalogue says now. */
    Relation relation(Session session, TableName table);
}
