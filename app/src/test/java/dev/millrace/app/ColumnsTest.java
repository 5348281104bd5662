package dev.millrace.app;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.testkit.scratch.ScratchDatabase;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class ColumnsTest extends CommandTest {
    private static final String ALL = "SELECT * FROM items ORDER BY 1";

    @OnEachEngine
    void aLateValueWidensAnInferredColumnAndChangesNoEarlierOne(Engine engine) {
        ScratchDatabase target = database(engine);
        Path items = file(
                "items.csv",
                "id,zip,amount,flag",
                400_000,
                id -> id == 234_567 ? id + ",00731,0.5,maybe" : id + ",90210,3,TRUE");
        sync(items, target).counts(400_000, 400_000, 0, 0, 0);
        assertThat(target.rows("SELECT zip, " + (target.isMysql() ? "CAST(amount AS DOUBLE)" : "amount")
                        + ", flag, count(*) FROM items GROUP BY 1, 2, 3 ORDER BY 1"))
                .containsExactly("00731|0.5|maybe|1", "90210|3|TRUE|399999");
    }

    @OnEachEngine
    void aTableThatMillraceMadeGainsAndWidensColumnsAsThePolicySays(Engine engine) {
        ScratchDatabase target = database(engine);
        sync(file("items.csv", "id,zip", "1,90210", "2,10001"), target, "--key", "id")
                .exits(0);
        target.execute("CREATE INDEX by_zip ON items (zip)");
        Path later = file("items.csv", "id,zip,note", "1,90210,", "2,K1A,new");
        sync(later, target, "--schema-changes", "fail").exits(1).says("zip", "--schema-changes");
        sync(later, target, "--schema-changes", "ignore").counts(2, 0, 0, 1, 1).says("no column note");
        sync(later, target).counts(2, 1, 0, 1, 0).says("Widened column zip", "Added column note");
        sync(file("items.csv", "id,zip", "1,90210", "2,00731"), target).counts(2, 1, 0, 1, 0);
        assertThat(target.rows(ALL)).containsExactly("1|90210|<null>", "2|00731|new");
        target.execute("DROP INDEX by_zip" + (target.isMysql() ? " ON items" : ""));
    }

    @OnEachEngine
    void textGoesIntoATextColumnAsItWasWritten(Engine engine) {
        ScratchDatabase target = database(engine).execute("CREATE TABLE items (a text, b text, c text)");
        sync(file("items.csv", "a,b,c", "TRUE,2026-01-01T10:00:00+02:00,1.50"), target)
                .exits(0);
        assertThat(target.rows(ALL)).containsExactly("TRUE|2026-01-01T10:00:00+02:00|1.50");
    }

    @Test
    void textThatLooksTypedSurvivesATripThroughCsv() {
        ScratchDatabase source = ScratchDatabase.postgres()
                .execute(
                        "CREATE TABLE items AS SELECT 'TRUE' AS a, '2026-01-01T10:00:00+02:00' AS b, '10:00:00.500' AS c, 5 AS n");
        ScratchDatabase back = ScratchDatabase.postgres();
        sync(source, folder.resolve("items.csv")).exits(0);
        sync(folder.resolve("items.csv"), back).exits(0);
        assertThat(back.rows("SELECT a, b, c, n + 1 FROM items"))
                .containsExactly("TRUE|2026-01-01T10:00:00+02:00|10:00:00.500|6");
    }

    @OnEachEngine
    void anEmptyStringAmongNumbersStaysOneUnlessEverythingIsQuoted(Engine engine) {
        ScratchDatabase target = database(engine);
        sync(file("items.csv", "id,n", "1,\"\"", "2,3"), target).exits(0);
        sync(file("quoted.csv", "\"id\",\"n\"", "\"1\",\"\"", "\"2\",\"3\""), target)
                .exits(0);
        assertThat(target.rows(ALL)).containsExactly("1|", "2|3");
        assertThat(target.rows("SELECT id, n + 1 FROM quoted ORDER BY 1")).containsExactly("1|<null>", "2|4");
    }

    @Test
    void anAmbiguousFileDoesNotTurnADateColumnIntoText() {
        ScratchDatabase target = ScratchDatabase.postgres();
        sync(file("items.csv", "day", "13/01/2026"), target, "--mode", "append").exits(0);
        Path later = file("items.csv", "day", "03/02/2026");
        sync(later, target, "--mode", "append").exits(1).says("date-format");
        sync(later, target, "--mode", "append", "--from", "date-format=dd/mm/yyyy")
                .exits(0);
        assertThat(target.rows("SELECT day + 1 FROM items ORDER BY 1")).containsExactly("2026-01-14", "2026-02-04");
    }

    @Test
    void csvToCsvKeepsEveryFieldAsItWasWritten() {
        Path items = file("items.csv", "a,b,c,d", "TRUE,2026-01-01T10:00:00+02:00,1.50,\"x,\n\"\"y\"\"\"");
        sync(items, folder.resolve("copy.csv")).counts(1, 1, 0, 0, 0);
        assertThat(folder.resolve("copy.csv")).hasSameBinaryContentAs(items);
    }

    @Test
    void aFilesRowsKeepTheirOrderInSqliteEvenWithAKey() {
        ScratchDatabase target = database(Engine.SQLITE);
        int rows = 300_000;
        sync(
                        file("items.csv", "id,padding", rows, line -> (rows + 1 - line) + "," + "x".repeat(80)),
                        target,
                        "--key",
                        "id",
                        "--threads",
                        "4")
                .exits(0);
        assertThat(target.row("SELECT count(*) FROM items WHERE id + rowid = " + (rows + 1)))
                .isEqualTo(String.valueOf(rows));
    }

    @OnEachEngine
    void flagsPickRenameAndRetypeTablesAndColumns(Engine engine) {
        ScratchDatabase source = database(engine).execute("""
                CREATE TABLE "Order" ("Id" int PRIMARY KEY, "unitPrice" int, card text, "group" text);
                CREATE TABLE "OrderLine" ("Id" int, card text); CREATE TABLE order_log (n int); CREATE TABLE other (n int);
                INSERT INTO "Order" VALUES (1, 5, 'secret', 'a'), (2, 6, 'secret', 'b')""");
        ScratchDatabase target = ScratchDatabase.postgres();
        sync(
                        source,
                        target,
                        "--table",
                        "Order*",
                        "--table",
                        "order_log",
                        "--exclude",
                        "*_log",
                        "--exclude-columns",
                        "card",
                        "--lowercase",
                        "--rename",
                        "Order=items",
                        "--rename",
                        "Order.group=Kind",
                        "--type",
                        "unitPrice=decimal(6,2)",
                        "--schema",
                        "copy")
                .counts(2, 2, 0, 0, 0);
        assertThat(target.tables()).containsExactly("items", "orderline");
        assertThat(target.row("SELECT to_json(i) FROM copy.items i WHERE id = 1"))
                .isEqualTo("{\"id\":1,\"unitprice\":5.00,\"Kind\":\"a\"}");
        sync(
                        source,
                        target,
                        "--query",
                        "SELECT \"group\" AS g, '?' AS mark FROM \"Order\";".replace('"', source.isMysql() ? '`' : '"'),
                        "--where",
                        "g = 'b'",
                        "--into",
                        "picked")
                .exits(0);
        assertThat(target.rows("SELECT * FROM picked")).containsExactly("b|?");
    }

    @Test
    void namesThatTheTargetWouldCutOrConfuseAreRefused() {
        sync(file("items.csv", "id," + "x".repeat(64), "1,2"), ScratchDatabase.postgres())
                .exits(2)
                .says("63 bytes", "--rename");
        ScratchDatabase source = ScratchDatabase.postgres().execute("CREATE TABLE items (name int, \"Name\" int)");
        sync(source, database(Engine.SQLITE)).exits(2).says("\"name\" and \"Name\"", "--rename");
        sync(source, database(Engine.SQLITE), "--rename", "Name=other").exits(0);
    }

    @Test
    void aTypeThatWouldChangeTheValuesOfAColumnThatIsThereIsRefused() {
        ScratchDatabase source = ScratchDatabase.postgres().execute("CREATE TABLE items AS SELECT 1::smallint AS flag");
        ScratchDatabase target = ScratchDatabase.postgres();
        sync(source, target).exits(0);
        sync(source, target, "--type", "flag=boolean").exits(2).says("cannot become boolean");
        sync(source, target, "--type", "flag=int64").exits(0).says("Widened column flag");
    }

    @Test
    void aNameThatPostgresKeepsForItselfIsRefusedAndForeseen() {
        Path items = file("items.csv", "xmin,xmax", "1,2");
        run("sync", items, ScratchDatabase.postgres(), "--dry-run").says("xmin of items", "xmax of items");
        sync(items, ScratchDatabase.postgres()).exits(2).says("xmin of items", "--rename");
    }

    @OnEachEngine
    void aColumnThatIsNoLongerGeneratedMayBeLeftOutOfAnInsert(Engine engine) {
        ScratchDatabase target = database(engine);
        sync(
                        ScratchDatabase.postgres()
                                .execute(
                                        "CREATE TABLE items (a int, b int GENERATED ALWAYS AS (a * 2) STORED NOT NULL); INSERT INTO items VALUES (1)"),
                        target)
                .exits(0);
        assertThat(target.execute("INSERT INTO items (a) VALUES (2)").rows(ALL)).containsExactly("1|2", "2|<null>");
    }
}
