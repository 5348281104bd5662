package dev.millrace.sql.generic;

import dev.millrace.sdk.connector.Context;
import dev.millrace.sql.jdbc.Session;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;
import java.util.stream.Stream;

/** The one session of a source. Its transaction starts with the first scan, and so after the run has claimed its tables. */
record Snapshot(Session session, Optional<Integer> isolation, Context context) {
    /** Starts the transaction, unless it is under way. */
    void take() {
        if (session.inTransaction()) {
            return;
        }
        Optional<Integer> level = isolation.or(() -> Stream.of(
                        Connection.TRANSACTION_SERIALIZABLE, Connection.TRANSACTION_REPEATABLE_READ)
                .filter(each ->
                        session.call(connection -> connection.getMetaData().supportsTransactionIsolationLevel(each)))
                .findFirst());
        if (level.isEmpty()) {
            context.notice("The source's driver offers no snapshot, so changes during the run may be seen in part.");
        }
        boolean transactional = session.call(connection -> {
            if (level.isPresent() && connection.getTransactionIsolation() != level.get()) {
                connection.setTransactionIsolation(level.get());
            }
            try {
                connection.setReadOnly(true);
            } catch (SQLException fixedAtConnecting) {
                // It is only a hint.
            }
            return connection.getMetaData().supportsTransactions();
        });
        if (transactional) {
            session.begin();
        }
    }
}
