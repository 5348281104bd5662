package dev.millrace.sql.difference;

import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.target.Scope;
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

    /** The start of an INSERT that sets every named column and settles no conflict by itself. */
    String insertInto(String table, String columns);

    /** The start of an UPDATE that settles no conflict by itself. */
    String update(String relation);

    /** Helps the database to search a working table by these columns. */
    void prepareSearch(Session session, TableName table, List<String> columns);

    /** Runs statements with foreign keys checked only after the last, and returns the rows that each changed. */
    List<Long> executeTogether(Session session, List<String> statements);

    /** Makes a condition mean what it means in the source's kind of database, as far as a setting can. */
    default void adoptMeaning(Session session, Scope scope) {}

    /** How a table is to be changed, as the catalogue says now. */
    Relation relation(Session session, TableName table);
}
