package dev.millrace.app;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.testkit.scratch.ScratchDatabase;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MysqlTargetTest extends CommandTest {
    private static final String ALL = "SELECT * FROM items ORDER BY 1";

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            tinyint                     | 127                 | 128                        | Out of range
            int unsigned                | 0                   | -1                         | Out of range
            bit(64)                     | 1                   | -1                         | negative
            year                        | 1901                | 69                         | not a year
            decimal(5,2) unsigned       | 1.25                | -1                         | Out of range
            decimal(5,2)                | 1.25                | NaN                        | NaN
            float(5,2)                  | 1.25                | 1.255                      | more decimal places
            double                      | 0.1                 | Infinity                   | not a number that
            enum('a','b')               | a                   | A                          | labels
            enum('a','b')               | b                   | 1                          | labels
            set('a','b')                | "a,b"               | "b,a"                      | in their order
            binary(2)                   | \\x6162             | \\x61                      | padded
            varbinary(2)                | \\x6162             | \\x616263                  | column
            varchar(3)                  | é                   | 🙂                         | Incorrect string
            varchar(3)                  | abc                 | "abc "                     | longer than 3
            json                        | []                  | [                          | 1 row rejected
            date                        | 0001-01-01          | 0044-03-15 BC              | years 1 to 9999
            datetime                    | 1582-10-10 12:00:00 | 2026-01-01 00:00:00.5      | finer fraction
            int CHECK (v > 0)           | 1                   | 0                          | check constraint
            """)
    void aValueThatTheServerWouldChangeIsRejectedWithItsKeyInEveryWayOfWriting(
            String type, String good, String bad, String reason) {
        Path items = file("items.csv", "id,v", "1," + good, "2," + bad, "3," + good);
        for (String rows : List.of("", "; INSERT INTO items (id) VALUES (1)")) {
            inEachWay(() -> {
                ScratchDatabase target = ScratchDatabase.mariadb()
                        .execute("CREATE TABLE items (id int PRIMARY KEY, v " + type + ")" + rows);
                sync(items, target, "--mode", "mirror").counts(3, 2, 0, 0, 1).says("line 3", reason);
                assertThat(target.rows("SELECT id FROM items WHERE v IS NOT NULL ORDER BY 1"))
                        .containsExactly("1", "3");
                assertThat(target.row("SELECT row_key FROM _millrace_rejects")).isEqualTo("2");
            });
        }
    }

    @Test
    void awkwardTextAndBytesArriveExactlyInEveryWayOfWriting() {
        ScratchDatabase source = database(Engine.SQLITE).execute("""
                CREATE TABLE items (id text PRIMARY KEY, bytes blob);
                INSERT INTO items VALUES ('', x''), ('NULL', NULL), ('\\N', x'5c4e'), ('a', x'00'), ('A', x'ff27'), ('a ', x'0a09'),
                    ('it''s "\\', x'5c'), (char(0, 1, 8, 9, 10, 13, 26, 127), x'e2'), ('🙂%_?{d}', x'f09f')""");
        String hex = "SELECT hex(id), bytes IS NULL, coalesce(hex(bytes), '') FROM items";
        inEachWay(() -> {
            ScratchDatabase target = ScratchDatabase.mariadb();
            sync(source, target).counts(9, 9, 0, 0, 0);
            assertThat(sync(source, target).counts(9, 0, 0, 9, 0).err()).isEmpty();
            assertThat(target.rows(hex)).containsExactlyInAnyOrderElementsOf(source.rows(hex));
        });
    }

    @Test
    void aMomentPastTheRangeOfATimestampIsRejectedUnlessADatetimeIsAskedFor() {
        ScratchDatabase source = ScratchDatabase.postgres()
                .execute(
                        "CREATE TABLE items (id int PRIMARY KEY, at timestamptz);"
                                + "INSERT INTO items VALUES (1, '2026-01-01 02:00:00+02'), (2, '9999-12-31 00:00:00Z'), (3, '1970-01-01 00:00:00Z')");
        ScratchDatabase target = ScratchDatabase.mariadb();
        sync(source, target).counts(3, 1, 0, 0, 2).says("--type COLUMN=timestamp");
        assertThat(target.row("SELECT unix_timestamp(at) FROM items")).isEqualTo("1767225600.000000");
        ScratchDatabase wall = ScratchDatabase.mariadb();
        sync(source, wall, "--type", "at=timestamp").counts(3, 3, 0, 0, 0);
        assertThat(wall.rows("SELECT date_format(at, '%Y-%m-%d %H') FROM items ORDER BY id"))
                .containsExactly("2026-01-01 00", "9999-12-31 00", "1970-01-01 00");
        run("verify", source, wall, "--type", "at=timestamp").exits(0);
    }

    @Test
    void anUnconstrainedNumberIsExactOrRejected() {
        ScratchDatabase source = ScratchDatabase.postgres()
                .execute("CREATE TABLE items (n numeric, huge numeric(80,40));"
                        + "INSERT INTO items VALUES (7, 1e-40), (300.125, NULL), (1e-31, NULL), (1e35, NULL)");
        ScratchDatabase target = ScratchDatabase.mariadb();
        sync(source, target).counts(4, 2, 0, 0, 2);
        assertThat(target.rows("SELECT n IN (7, 300.125), huge FROM items ORDER BY n"))
                .containsExactly("1|0." + "0".repeat(39) + "1", "1|<null>");
    }

    @Test
    void nullStaysNullAndZeroStaysZeroWhateverTheColumnWouldFillIn() {
        ScratchDatabase target = ScratchDatabase.mariadb()
                .execute("CREATE TABLE items (id int AUTO_INCREMENT PRIMARY KEY, n int DEFAULT 42,"
                        + " changed datetime DEFAULT now() ON UPDATE now())");
        sync(file("items.csv", "id,n,changed", "0,,", "5,1,2020-01-01 00:00:00"), target)
                .counts(2, 2, 0, 0, 0);
        sync(file("items.csv", "id,n,changed", "0,,", "5,,2020-01-01 00:00:00"), target)
                .counts(2, 1, 0, 1, 0);
        assertThat(target.rows(ALL)).containsExactly("0|<null>|<null>", "5|<null>|2020-01-01 00:00:00");
    }

    @Test
    void aColumnFollowsItsSourceAndKeepsItsOtherAttributes() {
        ScratchDatabase source = ScratchDatabase.mariadb()
                .execute("CREATE TABLE items (id tinyint PRIMARY KEY, size enum('s'), at datetime, note tinytext);"
                        + "INSERT INTO items VALUES (1, 's', '2026-01-01', 'a')");
        ScratchDatabase target = ScratchDatabase.mariadb();
        sync(source, target).exits(0);
        target.execute("ALTER TABLE items MODIFY size enum('s') NOT NULL DEFAULT 's' COMMENT 'it''s \\\\ mine'");
        source.execute(
                "ALTER TABLE items MODIFY id smallint, MODIFY size enum('xs', 's'), MODIFY at datetime(3), MODIFY note text;"
                        + "INSERT INTO items VALUES (300, 'xs', '2026-01-01 00:00:00.125', repeat('a', 300))");
        sync(source, target).counts(2, 1, 0, 1, 0).says("Widened column size");
        assertThat(target.rows(ALL)).isEqualTo(source.rows(ALL));
        assertThat(target.row("SHOW CREATE TABLE items"))
                .contains("enum('xs','s') NOT NULL DEFAULT 's' COMMENT 'it''s \\\\ mine'");
    }

    @Test
    void aColumnThatWidensToTextKeepsTheStandardSpellingOfItsOldValues() {
        ScratchDatabase target = ScratchDatabase.mariadb();
        sync(
                        file(
                                "items.csv",
                                "id,flag,at,moment,n",
                                "1,true,2026-01-01 10:00:10.5,2026-01-01 00:00:00Z,100",
                                "2,false,2026-01-01 10:00:00,,0.25"),
                        target,
                        "--mode",
                        "append")
                .exits(0);
        sync(file("items.csv", "id,flag,at,moment,n", "3,x,x,x,x"), target, "--mode", "append")
                .exits(0);
        assertThat(target.rows(ALL))
                .containsExactly(
                        "1|true|2026-01-01 10:00:10.5|2026-01-01 00:00:00+00:00|100",
                        "2|false|2026-01-01 10:00:00|<null>|0.25",
                        "3|x|x|x|x");
    }

    @Test
    void aTableWithoutAKeyTellsLongAndCaseBlindValuesApartAndKeepsItsOwnColumns() {
        ScratchDatabase target =
                ScratchDatabase.mariadb().execute("CREATE TABLE items (a longtext, f float, mine int DEFAULT 0)");
        String start = "x".repeat(20_000);
        sync(file("items.csv", "a,f", start + "a,1", start + "a,1", start + "b,1", "c,16777215"), target)
                .counts(4, 4, 0, 0, 0);
        target.execute("UPDATE items SET mine = 7");
        sync(file("items.csv", "a,f", start + "a,1", start + "B,1", "c,16777214"), target)
                .counts(3, 2, 3, 1, 0);
        assertThat(target.rows("SELECT right(a, 1), mine FROM items ORDER BY 1"))
                .containsExactly("a|7", "B|0", "c|0");
    }

    @Test
    void aLargeTreeLoadsAndEmptiesInAnyOrder() {
        ScratchDatabase target = ScratchDatabase.mariadb()
                .execute("CREATE TABLE items (id int PRIMARY KEY, parent int REFERENCES items (id))");
        sync(file("items.csv", "id,parent", 20_000, id -> id + "," + (id == 20_000 ? "" : id + 1)), target)
                .counts(20_000, 20_000, 0, 0, 0);
        sync(file("items.csv", "id,parent", "1,"), target, "--allow-mass-delete")
                .counts(1, 1, 19_999, 0, 0);
    }

    @Test
    void aKeyThatSeveralWritersRepeatStillEndsWithItsLastRow() {
        ScratchDatabase target = ScratchDatabase.mariadb();
        Path items = file(
                "items.csv",
                "id,n,padding",
                60_000,
                n -> (n <= 30_000 ? n : 60_001 - n) + "," + n + "," + "x".repeat(400));
        sync(items, target, "--key", "id", "--threads", "4").counts(60_000, 30_000, 0, 30_000, 0);
        assertThat(target.row("SELECT min(n) FROM items")).isEqualTo("30001");
    }

    @Test
    void manyTextColumnsAndALongKeyStillMakeATable() {
        String columns = IntStream.range(0, 300)
                .mapToObj(index -> ", c" + index + " varchar(255)")
                .collect(joining());
        ScratchDatabase source = ScratchDatabase.postgres()
                .execute(
                        "CREATE TABLE items (a text, b varchar(2000), n bigint" + columns
                                + ", PRIMARY KEY (a, b, n)); INSERT INTO items (a, b, n, c299) VALUES (repeat('🙂', 300), 'b', 1, 'last'), (repeat('a', 800), 'b', 1, '')");
        ScratchDatabase target = ScratchDatabase.mariadb();
        sync(source, target).counts(2, 1, 0, 0, 1);
        assertThat(sync(source, target).counts(2, 0, 0, 1, 1).err()).doesNotContain("Widened");
        assertThat(target.row("SELECT char_length(a), c299 FROM items")).isEqualTo("300|last");
    }

    @Test
    void aRowPastTheServersPacketFailsItsTableAndNamesTheSetting() {
        ScratchDatabase source = ScratchDatabase.postgres()
                .execute(
                        "CREATE TABLE items AS SELECT id, repeat('x', 1 + 17000000 * (id % 2)) AS a FROM generate_series(0, 2) id");
        sync(source, ScratchDatabase.mariadb()).exits(1).says("max_allowed_packet");
    }

    @Test
    void aLongKeyWithoutAnIndexIsRefusedWithTheStatementThatAddsOne() {
        ScratchDatabase target = ScratchDatabase.mariadb();
        Path items = file("items.csv", "email,n", 6000, n -> "user" + n + "@example.org," + n);
        sync(items, target).exits(0);
        String remedy = "ALTER TABLE `items` ADD INDEX (`email`(700))";
        sync(items, target, "--key", "email").exits(1).says(remedy);
        sync(items, target.execute(remedy), "--key", "email").counts(6000, 0, 0, 6000, 0);
    }

    @Test
    void aTableThatCannotRollBackIsRefused() {
        ScratchDatabase target = ScratchDatabase.mariadb().execute("CREATE TABLE items (id int) ENGINE = MyISAM");
        sync(file("items.csv", "id", "1"), target).exits(2).says("MyISAM", "ENGINE = InnoDB");
    }

    /** With LOAD DATA, and with the INSERT statements that a server which forbids it gets. */
    private static void inEachWay(Runnable test) {
        ScratchDatabase server = ScratchDatabase.mariadb();
        test.run();
        server.execute("SET GLOBAL local_infile = 0");
        try {
            test.run();
        } finally {
            server.execute("SET GLOBAL local_infile = 1");
        }
    }

    @Test
    void aWideningThatIsCutOffBeforeItsValuesAreRespelledIsNotPassedOver() {
        ScratchDatabase target = ScratchDatabase.mariadb();
        sync(file("items.csv", "id,flag", "1,true"), target, "--mode", "append").exits(0);
        target.execute("CREATE TRIGGER cut BEFORE UPDATE ON items FOR EACH ROW SIGNAL SQLSTATE '45000'");
        Path wider = file("items.csv", "id,flag", "2,maybe");
        sync(wider, target, "--mode", "append").exits(1);
        target.execute("DROP TRIGGER cut");

        sync(wider, target, "--mode", "append").exits(1).says("widened column flag of items", "DROP CONSTRAINT");
    }
}
