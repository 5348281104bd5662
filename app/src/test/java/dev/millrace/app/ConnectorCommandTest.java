package dev.millrace.app;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.testkit.scratch.ScratchDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.Test;

class ConnectorCommandTest extends CommandTest {
    private static final String ORDERS = "CREATE TABLE \"my orders\" (id int PRIMARY KEY, note varchar(9) NOT NULL)";

    @Test
    void connectorsAreListedAndDescribedWithoutAConnection() {
        assertThat(run("connector", "list").exits(0).out())
                .containsPattern("postgres +postgres://.*slots")
                .containsPattern("sqlite +sqlite:");
        assertThat(run("connector", "describe", "mysql").exits(0).out())
                .contains("--from zero-dates=", "binlogs", "table=TEXT", "Required.");
        assertThat(run("connector", "describe", "sqlite", "--json").exits(0).out())
                .contains("{\"name\":\"checkpoint\",\"kind\":\"operation\"");
        assertThat(run("connector", "call", "orders.csv").exits(0).out()).contains("no methods");
    }

    @OnEachEngine
    void aDatabaseIsTestedDescribedAndCalled(Engine engine) {
        ScratchDatabase source = database(engine).execute(ORDERS);

        assertThat(run("connector", "test", source).exits(0).out())
                .containsPattern("(PostgreSQL|MariaDB|SQLite) \\d+\\.\\d+")
                .doesNotContainPattern(":\\w+@");
        assertThat(run("connector", "describe", source, "--json").exits(0).out())
                .contains("\"name\":\"my orders\",\"key\":[\"id\"]")
                .containsPattern("\"note\"[^}]*\"nullable\":false");
        assertThat(run("connector", "refresh", source).exits(0).out()).contains("1 table.");
        assertThat(run("connector", "call", source, "sizes").exits(0).out()).containsPattern("my orders .*\\d{4}");
        assertThat(run("connector", "call", source, "analyze", "table=my orders", "--json")
                        .exits(0)
                        .out())
                .contains("[[\"my orders\"]]");
        run("connector", "call", source, "analyze", "table=x; DROP TABLE y")
                .exits(2)
                .says("no table x; DROP");
        run("connector", "call", source, "analyze").exits(2).says("table", "required");
        run("connector", "call", source, "size").exits(2).says("Did you mean sizes?");
        for (String method :
                engine == Engine.SQLITE ? List.of("check", "checkpoint") : List.of("settings", "transactions")) {
            run("connector", "call", source, method).exits(0);
        }
    }

    @Test
    void anOpenTransactionIsShown() throws SQLException {
        ScratchDatabase source = ScratchDatabase.postgres().execute(ORDERS);
        try (Connection open = source.connect();
                Statement statement = open.createStatement()) {
            statement.execute("SET application_name = laggard; BEGIN; INSERT INTO \"my orders\" VALUES (1, '')");
            assertThat(run("connector", "call", source, "transactions").exits(0).out())
                    .containsPattern("laggard +idle in transaction");
        }
    }

    @Test
    void aFailedTestSaysWhyAndMakesNothing() {
        String wrong = ScratchDatabase.postgres().endpoint().replaceFirst(":\\w+@", ":hunter2@");
        assertThat(run("connector", "test", wrong)
                        .exits(1)
                        .says("refused the login")
                        .err())
                .doesNotContain("hunter2");
        run("connector", "call", "sqlite:" + folder.resolve("none.db"), "checkpoint")
                .exits(1)
                .says("no SQLite database");
        run("connector", "test", "sqlite:" + file("text.db", "This is no database.".repeat(20)))
                .exits(1);
        run("connector", "test", folder.resolve("none.csv")).exits(1).says("none.csv");
        assertThat(folder.resolve("none.db")).doesNotExist();
    }
}
