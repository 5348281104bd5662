package dev.millrace.sql.mysql;

import dev.millrace.sdk.error.TransientException;
import dev.millrace.sql.jdbc.Session;

/** Locks that outlast transactions, and so the commits that definitions bring. They go when the session closes. */
final class NamedLocks {
    private static final int PATIENCE_SECONDS = 7 * 86_400;

    private NamedLocks() {}

    /** An expression for a lock's name. The server's databases share one set of names. */
    static String name(String subject) {
        return "sha2(concat('millrace ', hex(database()), ' ', " + subject + "), 256)";
    }

    static void take(Session session, String subject) {
        session.onClose("DO release_all_locks()");
        if (session.number("SELECT get_lock(" + name(subject) + ", " + PATIENCE_SECONDS + ")") != 1) {
            throw new TransientException("Another run of Millrace holds a lock that this one needs.");
        }
    }
}
