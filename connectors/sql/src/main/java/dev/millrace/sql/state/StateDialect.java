package dev.millrace.sql.state;

import dev.millrace.sdk.schema.TableName;
import dev.millrace.sql.jdbc.Session;
import java.util.Optional;

/** What keeping state needs to know about a database. */
public interface StateDialect {
    /** Whether there is a database to read. One that is a file may not have been made yet. */
    default boolean exists() {
        return true;
    }

    /** The schema that holds the state tables, if any does that this user may read or, if asked, write. */
    Optional<String> findHome(Session session, boolean writable);

    /** Picks a schema for the state tables, and keeps other runs from doing so until the transaction ends. */
    String chooseHome(Session session, TableName firstTable);

    String bytesType();

    /** The declaration of a primary key that numbers itself. */
    String serialKey();

    /** Marks the current transaction as work on one table of one flow. */
    default void mark(Session session, long token) {}

    /** Ends marked transactions, so that a run which is paused or cut off cannot block its successor. */
    default void evict(Session session, long token) {}
}
