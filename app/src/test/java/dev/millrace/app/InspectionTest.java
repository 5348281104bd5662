package dev.millrace.app;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.app.cli.Millrace;
import dev.millrace.app.terminal.Terminal;
import dev.millrace.testkit.scratch.ScratchDatabase;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class InspectionTest extends CommandTest {
    @OnEachEngine
    void browseListsTablesAndDescribesOne(Engine engine) {
        ScratchDatabase database = database(engine)
                .execute(
                        "CREATE TABLE items (id bigint PRIMARY KEY, price numeric(5,2)); CREATE VIEW cheap AS SELECT * FROM items");
        sync(file("more.csv", "n", "1"), database).exits(0);
        assertThat(run("browse", database).exits(0).out())
                .containsPattern("cheap +view")
                .containsPattern("items +table")
                .doesNotContain("_millrace_");
        assertThat(run("browse", database, "items").exits(0).out())
                .containsPattern("id +int64 .* key")
                .containsPattern("price +decimal\\(5,2\\)");
    }

    @Test
    void previewShowsTypesAndFirstRowsAndTellsNullFromEmpty() {
        Path items = file(
                "items.csv", "id,zip,name", "1,00731,\"\"", "2,90210,", "ragged", "4,10001,\033[2J", "5,10002,hidden");
        assertThat(run("preview", items, "--limit", "4").exits(0).says("line 4").out())
                .isEqualTo("""
                id     zip    name
                int64  text   text
                1      00731  ""
                2      90210  NULL
                4      10001  \\x1b[2J

                Read with: --from format=csv --from delimiter=comma --from skip=0
                """);
    }

    @Test
    void previewStopsReadingALargeTableEarly() {
        Result result = run(
                "preview",
                ScratchDatabase.postgres(),
                "--query",
                "SELECT generate_series(1, 1000000000) AS n",
                "--limit",
                "2");
        assertThat(result.exits(0).out()).isEqualTo("n\nint32\n1\n2\n");
    }

    @Test
    void theSummaryIsATableOrOneJsonObject() {
        Path items = file("items.csv", "id", 1500, String::valueOf);
        assertThat(run("sync", items, database(Engine.SQLITE)).exits(0).out())
                .containsPattern("items +1,500 +1,500 +0 +0 +0\n1 table in ");
        assertThat(sync(items, database(Engine.SQLITE)).out())
                .matches(
                        "\\{\"tables\":\\[\\{\"name\":\"items\",\"read\":1500,\"written\":1500,\"deleted\":0,\"skipped\":0,\"rejected\":0}],\"seconds\":[\\d.]+}\n");
    }

    @Test
    void aScreenShowsABarWithTheRateAndTheTimeLeft() {
        StringWriter screen = new StringWriter();
        Path items = file("items.csv", "id", 100_000, String::valueOf);
        Millrace.execute(
                new Terminal(OutputStream.nullOutputStream(), screen, 100),
                "sync",
                items.toString(),
                database(Engine.SQLITE).endpoint(),
                "--max-rate",
                "50000");
        assertThat(screen.toString())
                .containsPattern("items  \\[#+-+] \\d+%  [\\d,]+ rows/s  [\\d.]+s left")
                .endsWith("\r\033[K");
    }

    @OnEachEngine
    void statusShowsEachFlowAndFailsWhereThereIsNone(Engine engine) {
        ScratchDatabase target = database(engine);
        run("status", target).exits(1).says("No flow");
        sync(file("items.csv", "id,n", "1,1", "2"), target, "--name", "nightly").exits(3);
        assertThat(run("status", target).exits(0).out())
                .contains("Flow nightly")
                .containsPattern("items +published +mirror .* 2 +1 +0 +1 ");
    }

    @OnEachEngine
    void oneStateDatabaseServesManyFileTargets(Engine engine) throws IOException {
        ScratchDatabase state = database(engine);
        Path items = file("items.csv", "id,n", "1,1", "2");
        for (String name : List.of("first", "second")) {
            Path target = Files.writeString(
                    Files.createDirectory(folder.resolve(name)).resolve("out.csv"), "id,n\n0,0\n");
            sync(items, target, "--mode", "append", "--state", state).counts(2, 1, 0, 0, 1);
            assertThat(target).hasContent("id,n\n0,0\n1,1");
            assertThat(run("rejects", "list", target, "--state", state).exits(0).out())
                    .contains("1 reject", "line 3");
        }
        sync(items, database(Engine.SQLITE), "--state", state).exits(2).says("--state");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "--help",
                "sync --help",
                "browse --help",
                "preview --help",
                "status --help",
                "rejects list --help"
            })
    void everyCommandsHelpHasAnExample(String line) {
        assertThat(run((Object[]) line.split(" ")).exits(0).out()).containsPattern("Examples?:\n  millrace ");
    }
}
