package dev.millrace.app;

import dev.millrace.testkit.scratch.ScratchDatabase;
import java.util.UUID;

/** Users with few privileges, on the tests' own servers. */
final class Accounts {
    private Accounts() {}

    /** The endpoint of a new user who has these privileges on a MariaDB database, or on all tables of a PostgreSQL one. */
    static String with(ScratchDatabase database, String privileges) {
        String user = "u" + UUID.randomUUID().toString().substring(0, 8);
        database.execute(
                database.isPostgres()
                        ? "CREATE USER " + user + " PASSWORD 'secret'; GRANT " + privileges
                                + " ON ALL TABLES IN SCHEMA public TO " + user
                        : "CREATE USER " + user + " IDENTIFIED BY 'secret'; GRANT " + privileges + " ON * TO " + user);
        return database.endpoint().replaceFirst("//.*@", "//" + user + ":secret@");
    }
}
