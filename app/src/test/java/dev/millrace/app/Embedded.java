package dev.millrace.app;

import dev.millrace.testkit.scratch.ScratchDatabase;
import java.util.UUID;
import java.util.stream.Stream;

/** Databases that Millrace knows only through their JDBC drivers, and that run inside the test's own process. */
enum Embedded {
    H2("jdbc:h2:mem:%s;DB_CLOSE_DELAY=-1"),
    HSQLDB("jdbc:hsqldb:mem:%s"),
    DERBY("jdbc:derby:memory:%s;create=true");

    private final String url;

    Embedded(String url) {
        this.url = url;
    }

    /** A new database, after some statements. */
    ScratchDatabase database(String... statements) {
        String own = url.formatted(UUID.randomUUID());
        return execute(new ScratchDatabase(own, own), statements);
    }

    /** One at a time, since not every driver takes several. */
    static ScratchDatabase execute(ScratchDatabase database, String... statements) {
        Stream.of(statements).forEach(database::execute);
        return database;
    }
}
