package dev.millrace.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.testkit.scratch.ScratchDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.Test;

class RejectsTest extends CommandTest {
    private static final String ALL = "SELECT * FROM items ORDER BY 1";

    @OnEachEngine
    void refusedRowsAreIsolatedAndKeptWithTheirPlaceAndBytes(Engine engine) throws SQLException {
        ScratchDatabase target =
                database(engine).execute("CREATE TABLE items (id int, name text NOT NULL, n int CHECK (n >= 0))");
        Path items = file("items.csv", "id,name,n", 30_000, id -> switch (id) {
            case 1 -> "1,\"a\",-1";
            case 7_000 -> "7000,,1";
            case 7_001 -> "7001,a,many";
            case 20_000 -> "20000,a,1,extra";
            case 20_001 -> "20001,a";
            default -> id + ",a," + (id % 9_999 == 0 ? -1 : 1);
        });
        sync(items, target).counts(30_000, 29_992, 0, 0, 8).says("millrace rejects list");
        assertThat(target.row("SELECT count(*), count(DISTINCT id) FROM items")).isEqualTo("29992|29992");
        assertThat(target.rows("SELECT line FROM _millrace_rejects ORDER BY 1"))
                .containsExactly("2", "7001", "7002", "10000", "19999", "20001", "20002", "29998");
        try (Connection connection = target.connect();
                Statement statement = connection.createStatement();
                ResultSet first = statement.executeQuery("SELECT * FROM _millrace_rejects WHERE line = 2")) {
            assertThat(first.next()).isTrue();
            assertThat(first.getString("origin")).endsWith("items.csv");
            assertThat(first.getLong("byte_offset")).isEqualTo(10);
            assertThat(first.getBytes("raw")).asString(UTF_8).isEqualTo("1,\"a\",-1");
            assertThat(first.getString("terminator")).isEqualTo("\n");
            assertThat(first.getString("reason")).containsIgnoringCase("check constraint");
        }
    }

    @Test
    void postgresIsNeverLeftToRoundTruncateOrShiftAValue() {
        ScratchDatabase target = ScratchDatabase.postgres()
                .execute("CREATE TABLE items (id smallint, price numeric(5,2), code varchar(3),"
                        + " at timestamp(0), ratio real, address inet, doc jsonb)");
        Path items = file(
                "items.csv",
                "id,price,code,at,ratio,address,doc",
                "1,1.500,żół,2026-01-01T10:00:00,0.1,10.0.0.1,{}",
                "2,1.505,,,,,",
                "3,,\"ab  \",,,,",
                "4,,,2026-01-01 10:00:00.6,,,",
                "5,,,2026-01-01 10:00:00+02,,,",
                "6,,,,16777217,,",
                "7,,,,,nowhere,",
                "8,,,,,,{",
                "9,,,,,,\"\"\"\\u0000\"\"\"",
                "40000,,,,,,");
        sync(items, target).counts(10, 1, 0, 0, 9);
        assertThat(target.rows(ALL)).containsExactly("1|1.50|żół|2026-01-01 10:00:00|0.1|10.0.0.1|{}");
        assertThat(target.rows("SELECT substring(reason FROM '^column (\\w+)') FROM _millrace_rejects ORDER BY line"))
                .containsExactly("price", "code", "at", "at", "ratio", "address", "doc", "doc", "id");
    }

    @Test
    void postgresIsNotLeftToRoundItsNativeTypesEither() {
        ScratchDatabase target = ScratchDatabase.postgres()
                .execute("CREATE TABLE items (id int PRIMARY KEY, cash money, span interval(0), prices numeric(5,2)[],"
                        + " hundreds numeric(5,-2), years interval year, codes char(2)[], label name)");
        Path items = file(
                "items.csv",
                "id,cash,span,prices,hundreds,years,codes,label",
                "1,$1.20,00:00:01,{1.2},1200,1 year,{a},x",
                "2,1.239,,,,,,",
                "3,,00:00:01.6,,,,,",
                "4,,,{1.239},,,,",
                "5,,,,1234,,,",
                "6,,,,,1 year 5 days,,",
                "7,,,,,,{abc},",
                "8,,,,,,," + "x".repeat(70));
        sync(items, target).counts(8, 1, 0, 0, 7).says("fractions of a cent", "would be rounded");
        sync(items, target).counts(8, 0, 0, 1, 7);
    }

    @Test
    void aNulByteCostsOnlyItsOwnRow() {
        ScratchDatabase target = ScratchDatabase.postgres();
        sync(file("items.csv", "id,name", "1,a", "2,b\0c", "3,d"), target)
                .counts(3, 2, 0, 0, 1)
                .says("line 3", "0x00");
        assertThat(target.rows(ALL)).containsExactly("1|a", "3|d");
    }

    @Test
    void aRefusalThatNothingForetoldStillCostsOnlyItsRow() {
        ScratchDatabase target = ScratchDatabase.postgres();
        sync(file("items.csv", "id,day", "1,2026-01-01", "2,5000-01-01 BC", "3,"), target, "--type", "day=date")
                .counts(3, 2, 0, 0, 1)
                .says("line 3", "out of range");
        assertThat(target.rows(ALL)).containsExactly("1|2026-01-01", "3|<null>");
    }

    @Test
    void aRejectIsKeptEvenIfTheDatabasesEncodingCannotQuoteIt() {
        ScratchDatabase target = ScratchDatabase.postgres("ENCODING LATIN1 LOCALE 'C' TEMPLATE template0")
                .execute("CREATE TABLE items (id int, name text)");
        sync(file("items.csv", "id,name", "1,é", "日,a", "3,日"), target).counts(3, 1, 0, 0, 2);

        assertThat(run("rejects", "list", target).out()).contains("日,a", "3,日");
        assertThat(run("rejects", "list", target, "--json").out())
                .startsWith("{\"tables\":[{\"flow\":")
                .contains("\"name\":\"items\"", "\"count\":1", "\"place\":\"line 3 of ", "\"record\":\"日,a\"")
                .hasLineCount(1);
    }

    @Test
    void sqliteIsNeverLeftToTurnTextIntoANumberOrToReplaceARow() {
        ScratchDatabase target = database(Engine.SQLITE)
                .execute("CREATE TABLE items (id int, code STRING UNIQUE ON CONFLICT REPLACE, price NUMERIC)");
        Path items = file("items.csv", "id,code,price", "1,a,1.5", "2,007,1", "3,b,12345678901234567.89", "4,a,1");
        sync(items, target).counts(4, 1, 0, 0, 3);
        assertThat(target.rows(ALL)).containsExactly("1|a|1.5");
    }

    @OnEachEngine
    void aRowThatPassedThroughIsRejectedWithItsValues(Engine engine) {
        ScratchDatabase source = database(engine)
                .execute("CREATE TABLE items (id int PRIMARY KEY, n int); INSERT INTO items VALUES (1, 1), (2, -2)");
        ScratchDatabase target =
                database(engine).execute("CREATE TABLE items (id int PRIMARY KEY, n int CHECK (n > 0))");
        sync(source, target).counts(2, 1, 0, 0, 1).says("key 2");
        assertThat(run("rejects", "list", target).out()).contains("2,-2");
    }

    @OnEachEngine
    void aRejectedRowProtectsItsKeyFromDeletion(Engine engine) {
        ScratchDatabase target =
                database(engine).execute("CREATE TABLE items (id int PRIMARY KEY, n int NOT NULL CHECK (n > 0))");
        sync(file("items.csv", "id,n", "1,1", "2,2", "3,3", "4,4", "5,5"), target)
                .exits(0);
        sync(file("items.csv", "id,n", "1,10", "2,bad", "3,-3", "4,"), target).counts(4, 1, 1, 0, 3);
        assertThat(target.rows(ALL)).containsExactly("1|10", "2|2", "3|3", "4|4");
        sync(file("items.csv", "id,n", "1,10", "2,2", "3,3", "4,4"), target).counts(4, 0, 0, 4, 0);
        assertThat(run("rejects", "list", target).out()).contains("No rejects");
    }

    @OnEachEngine
    void aRejectWithoutAReadableKeyHoldsBackAllDeletes(Engine engine) {
        for (String key : List.of("PRIMARY KEY", "")) {
            ScratchDatabase target =
                    database(engine).execute("CREATE TABLE items (id int " + key + ", n int CHECK (n > 0))");
            sync(file("items.csv", "id,n", "1,1", "2,2", "3,3"), target).exits(0);
            sync(file("items.csv", "id,n", "1,1", key.isEmpty() ? "2,-2" : "2,2,2", "4,4"), target)
                    .counts(3, 1, 0, 1, 1)
                    .says("Nothing was deleted");
            assertThat(target.rows(ALL)).containsExactly("1|1", "2|2", "3|3", "4|4");
        }
    }

    @OnEachEngine
    void tooManyRejectsOrNothingButRejectsPublishNothingAndShowWhy(Engine engine) {
        ScratchDatabase target = database(engine);
        sync(file("items.csv", "id,n", "1,1", "2,two"), target, "--type", "n=int32", "--max-rejects", "0")
                .exits(1)
                .says("line 3", "\"two\"");
        sync(file("items.csv", "id,n", 2000, id -> id + "," + (id == 1 ? "1" : "x")), target, "--type", "n=int32")
                .exits(1)
                .says("More than 1000");
        sync(file("items.csv", "id,n", "1,one"), target, "--type", "n=int32")
                .exits(1)
                .says("Every row", "\"one\"");
        assertThat(target.tables()).isEmpty();
        assertThat(target.rows("SELECT * FROM _millrace_rejects")).isEmpty();
    }

    @OnEachEngine
    void aNullStaysNullInAColumnWithADefault(Engine engine) {
        ScratchDatabase target =
                database(engine).execute("CREATE TABLE items (id int, n int DEFAULT 42, absent int DEFAULT 7)");
        sync(file("items.csv", "id,n", "1,"), target).exits(0);
        assertThat(target.rows(ALL)).containsExactly("1|<null>|7");
    }

    @OnEachEngine
    void refusalsAmongManyTinyFilesKeepTheirOwnFileAndLine(Engine engine) throws IOException {
        ScratchDatabase target = database(engine)
                .execute(
                        "CREATE TABLE items (id int PRIMARY KEY, n int CHECK (n >= 0)); INSERT INTO items VALUES (77, 0), (999, 0)");
        Path drop = Files.createDirectory(folder.resolve("drop"));
        for (int id = 1; id <= 200; id++) {
            Files.writeString(
                    drop.resolve(id + ".csv"),
                    "id,n\n" + id + "," + (id == 77 ? "many" : id % 90 == 0 ? "-1" : "1") + "\n");
        }
        sync(drop, target, "--into", "items", "--mode", "mirror").counts(200, 197, 1, 0, 3);
        assertThat(target.rows("SELECT n FROM items WHERE id = 77")).containsExactly("0");
        assertThat(run("rejects", "list", target).out())
                .contains(
                        "line 2 of " + drop.resolve("77.csv"),
                        "line 2 of " + drop.resolve("90.csv"),
                        "line 2 of " + drop.resolve("180.csv"));
    }
}
