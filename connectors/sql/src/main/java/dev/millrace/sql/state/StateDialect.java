package dev.millrace.sql.state;

import static java.util.stream.Collectors.joining;

import dev.millrace.sdk.internal.Lists;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sql.jdbc.Session;
import dev.millrace.sql.jdbc.Sql;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What keeping state needs to know about a database. */
public interface StateDialect {
    int ROWS_PER_STATEMENT = 500;

    /** Whether there is a database to read. One that is a file may not have been made yet. */
    default boolean exists() {
        return true;
    }

    /** The schema that holds the state tables, if any does that this user may read or, if asked, write. */
    Optional<String> findHome(Session session, boolean writable);

    /** Picks a schema for the state tables, and keeps other runs from doing so until the transaction ends. */
    String chooseHome(Session session, TableName firstTable);

    /** The type of text of any length. */
    default String textType() {
        return "TEXT";
    }

    /** The type of text in a key, which is compared exactly, and need not take more than so many bytes. */
    default String keyType(int bytes) {
        return textType();
    }

    /** The type of text that is compared and sorted, but is in no key. */
    default String sortedType() {
        return textType();
    }

    String bytesType();

    /** Whether values of {@link #bytesType} can be compared. If not, each reject also has a digest of its bytes. */
    default boolean comparesBytes() {
        return true;
    }

    /** The type of a 64-bit integer. */
    default String numberType() {
        return "BIGINT";
    }

    default String booleanType() {
        return "BOOLEAN";
    }

    /** A literal of {@link #booleanType}. */
    default String truth(boolean value) {
        return value ? "TRUE" : "FALSE";
    }

    /** Makes a state table, if it is missing. */
    default void create(Session session, TableName table, String columns) {
        session.execute("CREATE TABLE IF NOT EXISTS " + Sql.name(table) + " (" + columns + ")" + tableOptions());
    }

    /** Gives the rejects their index, if they lack it. */
    default void index(Session session, String name, String table, String columns) {
        session.execute("CREATE INDEX IF NOT EXISTS " + name + " ON " + table + " (" + columns + ")");
    }

    /** A statement that inserts what follows VALUES, less the rows whose key the table has. */
    default String insertIfAbsent(String table, String values) {
        return "INSERT INTO " + table + " VALUES " + values + " ON CONFLICT DO NOTHING";
    }

    /** Inserts the rows whose key the table lacks, and returns their number. */
    default long addIfAbsent(Session session, String table, List<? extends List<? extends @Nullable Object>> rows) {
        long added = 0;
        for (List<? extends List<? extends @Nullable Object>> some : Lists.pages(rows, ROWS_PER_STATEMENT)) {
            added += session.execute(
                    insertIfAbsent(
                            table,
                            some.stream()
                                    .map(row -> "(" + Sql.marks(row.size()) + ")")
                                    .collect(joining(", "))),
                    some.stream().flatMap(List::stream).toArray());
        }
        return added;
    }

    /** What follows an INSERT of notes so that it replaces those that are there. Empty if the database has no such clause. */
    default String replacingNotes() {
        return " ON CONFLICT (holder, kind, name) DO UPDATE SET content = excluded.content, written_at = excluded.written_at";
    }

    /** What follows the columns of a state table. */
    default String tableOptions() {
        return "";
    }

    /** The declaration of a primary key that numbers itself. */
    String serialKey();

    /** Marks the current transaction as work on one table of one flow. */
    default void mark(Session session, long token) {}

    /** Keeps a newer claim waiting until the session closes, where a definition would commit and so free the row lock. */
    default void guard(Session session, long token) {}

    /** Ends marked transactions, so that a run which is paused or cut off cannot block its successor. */
    default void evict(Session session, long token) {}

    /** What ends a query of which only so many rows are wanted, so that its plan allows for that. */
    default String limit(int rows) {
        return " LIMIT " + rows;
    }
}
