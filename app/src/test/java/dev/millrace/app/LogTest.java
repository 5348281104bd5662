package dev.millrace.app;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.testkit.scratch.ScratchDatabase;
import dev.millrace.testkit.scratch.ScratchServer;
import java.io.IOException;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;

/** The base of tests that follow the log of a PostgreSQL server of their own. */
abstract class LogTest extends CommandTest {
    private static ScratchServer server;

    final ScratchDatabase source = server.database();

    /** The targets: three with a shortcut for changes, and one with none. */
    enum Destination {
        POSTGRES,
        MARIADB,
        SQLITE,
        H2
    }

    @BeforeAll
    static void start() {
        server = ScratchServer.postgres();
    }

    @AfterAll
    static void stop() throws IOException {
        server.close();
    }

    ScratchDatabase database(Destination destination) {
        return destination == Destination.H2 ? Embedded.H2.database() : database(Engine.valueOf(destination.name()));
    }

    Result follow(ScratchDatabase target, Object... more) {
        return sync(Stream.concat(Stream.of(source, target, "--changes", "log"), Stream.of(more))
                .toArray());
    }

    void assertSame(ScratchDatabase target, String... tables) {
        for (String table : tables) {
            String query = "SELECT * FROM \"" + table + "\" ORDER BY 1";
            assertThat(target.rows(query)).as(table).isEqualTo(source.rows(query));
        }
    }
}
