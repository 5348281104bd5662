package dev.millrace.app;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.millrace.sdk.change.LostPositionException;
import dev.millrace.testkit.scratch.ScratchDatabase;
import dev.millrace.testkit.scratch.ScratchServer;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

/** The tests take turns on one server, since they change its settings and crash it. */
class BinlogTest extends CommandTest {
    private static final ScratchServer SERVER = ScratchServer.mariadb();
    private static final String TABLE = "CREATE TABLE t (id int PRIMARY KEY, v varchar(20));";

    private final ScratchDatabase source = SERVER.database();

    @AfterAll
    static void stopServer() throws IOException {
        SERVER.close();
    }

    @Test
    void everyTypeArrivesAsAScanGivesIt() {
        String[][] types = {
            {"tinyint(1)", "-128", "127", "5"},
            {"tinyint unsigned", "255"},
            {"smallint", "-32768", "32767"},
            {"smallint unsigned", "65535"},
            {"mediumint", "-8388608", "8388607", "-1"},
            {"mediumint unsigned", "16777215"},
            {"int", "-2147483648", "2147483647"},
            {"int(12) unsigned zerofill", "4294967295", "7"},
            {"bigint", "-9223372036854775808", "9223372036854775807"},
            {"bigint unsigned", "18446744073709551615", "0", "9", "10"},
            {"bit(1)", "0", "1"},
            {"bit(8)", "255"},
            {"bit(13)", "4097"},
            {"bit(64)", "18446744073709551615", "1"},
            {"year", "0", "1901", "2155"},
            {"year(2)", "1970", "2069", "2000"},
            {"float", "1.1", "-3.4e38", "1e-45"},
            {"float(7,2)", "12345.67"},
            {"double", "0.1", "-1.7976931348623157e308", "5e-324"},
            {
                "decimal(65,30)",
                "0",
                "-0.000000000000000000000000000001",
                "9".repeat(35) + "." + "9".repeat(30),
                "-1000000000.000000001"
            },
            {"decimal(9,9)", "0", "-0.123456789"},
            {"decimal(18,0)", "-100000000000000000", "0", "5"},
            {"decimal(7,2) zerofill", "1.5", "99999.99"},
            {
                "date",
                "'0001-01-01'",
                "'1582-10-10'",
                "'9999-12-31'",
                "'0000-00-00'",
                "'2026-00-15'",
                "'2026-02-30'",
                "'0000-01-01'"
            },
            {
                "datetime",
                "'0001-01-01 00:00:00'",
                "'2023-03-12 02:30:00'",
                "'0000-00-00 00:00:00'",
                "'0000-00-00 01:00:00'"
            },
            {"datetime(1)", "'1969-12-31 23:59:59.9'"},
            {"datetime(4)", "'1582-10-10 12:00:00.0001'"},
            {"datetime(6)", "'9999-12-31 23:59:59.999999'"},
            {"timestamp NULL", "from_unixtime(1)", "from_unixtime(2147483647)", "'0000-00-00 00:00:00'"},
            {"timestamp(3) NULL", "from_unixtime(1.001)", "from_unixtime(0.5)"},
            {"timestamp(6) NULL", "from_unixtime(1700000000.999999)"},
            {"time", "'00:00:00'", "'24:00:00'", "'838:59:59'", "'-838:59:59'", "'-00:00:01'"},
            {"time(2)", "'-00:00:00.01'", "'-01:02:03.99'", "'23:59:59.5'"},
            {"time(3)", "'-00:00:01.001'", "'12:00:00.999'"},
            {"time(6)", "'-838:59:59.999999'", "'-00:00:00.000001'", "'00:00:00.000001'"},
            {"char(5) CHARSET utf8mb4", "'a  '", "''", "' 😀é'"},
            {"char(255) CHARSET utf8mb4", "repeat('😀', 255)", "'x'"},
            {"char(4) CHARSET utf16", "'😀 '", "'Ġ'"},
            {"char(0)", "''"},
            {"varchar(300) CHARSET utf8mb3", "'a  '", "repeat('é', 300)", "X'eda080'"},
            {"varchar(5) CHARSET ascii", "'a'", "X'e9'"},
            {"text CHARSET ucs2", "'é€'", "X'd800'"},
            {"text CHARSET utf16le", "'é€😀'"},
            {"text CHARSET utf32", "'é€😀'"},
            {"tinytext CHARSET cp1250", "'?'", "X'3f81'"},
            {"binary(4)", "X'01'", "X''", "X'00200020'", "X'2020'"},
            {"varbinary(9)", "X'0000'", "X''"},
            {"tinyblob", "X'ff00'"},
            {"mediumblob", "repeat(X'00ff', 200000)"},
            {"longtext", "repeat('é', 70000)"},
            {"varchar(255) COMPRESSED", "repeat('é', 255)", "'a'", "''"},
            {"blob COMPRESSED", "repeat('ab', 3000)", "X'00'", "''"},
            {"json", "'{\"b\":  1.10, \"a\": \"é\"}'"},
            {"enum('a', 'it''s', 'b\\\\c', 'é,', '') CHARSET latin1", "1", "2", "3", "4", "5", "'none'"},
            {"enum('😀', '?', 'a') CHARSET utf8mb4 COLLATE utf8mb4_bin", "1", "2", "3"},
            {"enum(X'ff', 'a') CHARSET binary", "1", "2"},
            {"set('a', '😀', 'c') CHARSET utf8mb4", "0", "5", "7"},
            {"set('', 'a', 'b')", "1", "3", "7"},
            {IntStream.range(0, 64).mapToObj(n -> "'m" + n + "'").collect(joining(",", "set(", ")")), "'m63,m0'"},
            {IntStream.range(0, 300).mapToObj(n -> "'m" + n + "'").collect(joining(",", "enum(", ")")), "300"},
            {"geometry", "ST_GeomFromText('LINESTRING(0 0, 1 2)', 4326)"},
            {"point", "point(1, 2)"},
            {
                "uuid",
                "'123e4567-e89b-12d3-a456-426614174000'",
                "'123e4567-e89b-72d3-a456-426614170000'",
                "'00000000-0000-0000-0000-000000000000'"
            },
            {"inet4", "'10.0.0.0'", "'255.1.2.3'"},
            {
                "inet6",
                "'::'",
                "'::1'",
                "'1::'",
                "'::ffff:1.2.3.4'",
                "'::1.2.3.4'",
                "'1:0:2:3:4:5:6:7'",
                "'1:0:0:2:0:0:3:4'",
                "'a:b:c:d:e:f:1:2'"
            },
            {"int INVISIBLE", "1"},
            {"text UNIQUE", "'hashed'"}
        };
        source.execute(IntStream.range(0, types.length)
                .mapToObj(index -> "c" + index + " " + types[index][0])
                .collect(joining(
                        ", ",
                        "CREATE TABLE t (id int AUTO_INCREMENT PRIMARY KEY, ",
                        ", touched int, twice int AS (c2 * 2) VIRTUAL, kept int AS (c2 + 1) STORED);")));
        source.execute("""
                SET GLOBAL mysql56_temporal_format = OFF;
                CREATE TABLE old (id int PRIMARY KEY, t time, d datetime, s timestamp NULL, touched int);
                SET GLOBAL mysql56_temporal_format = ON""");
        List<Tap> taps = List.of(
                new Tap(source, "t", "old"),
                new Tap(source, "", Map.of("zero-dates", "null"), "t", "old"),
                new Tap(source, "mysql", Map.of(), "t", "old"));
        source.execute(IntStream.range(0, types.length)
                .mapToObj(index -> Stream.of(types[index])
                        .skip(1)
                        .collect(joining("), (", "INSERT INTO t (c" + index + ") VALUES (", ");")))
                .collect(joining()));
        source.execute(
                "INSERT INTO old (id, t, d, s) VALUES (1, '-838:59:58', '1582-10-10 12:34:56', from_unixtime(5)), (2, '01:02:03', 0, 0)");

        for (Tap tap : taps) {
            assertSame(tap.changes(), tap.scan());
        }

        source.execute("UPDATE t SET touched = 1 ORDER BY id; UPDATE old SET touched = 1");
        for (Tap tap : taps) {
            assertSame(
                    tap.changes().stream()
                            .map(line -> line.replaceFirst("^UPDATE", "INSERT"))
                            .toList(),
                    tap.scan());
        }
    }

    @Test
    void everyCodeOfEveryCharacterSetArrivesAsAScanGivesIt() {
        List<String> charsets = source.rows(
                "SELECT character_set_name FROM information_schema.character_sets WHERE character_set_name NOT REGEXP '^(utf|ucs|binary)'");
        source.execute(charsets.stream()
                .map(charset -> "`" + charset + "` varchar(4) CHARSET " + charset)
                .collect(joining(", ", "CREATE TABLE t (id int AUTO_INCREMENT PRIMARY KEY, ", ")")));
        List<Tap> taps = List.of(new Tap(source, "t"), new Tap(source, "mysql", Map.of(), "t"));
        // Pages that have letters, gaps, vendors' second codes and, for EUC-JP, three bytes.
        List<String> pages =
                source.rows("SELECT character_set_name FROM information_schema.character_sets WHERE maxlen > 1");
        source.execute(charsets.stream()
                .flatMap(charset -> (pages.contains(charset)
                                ? Stream.of("", "87", "8e", "a2", "b0", "8fb0", "fa")
                                : Stream.of(""))
                        .map(page -> "INSERT INTO t (`" + charset + "`) SELECT concat(X'" + page
                                + "', char(seq), 'z') FROM seq_0_to_255;"))
                .collect(joining()));

        for (Tap tap : taps) {
            assertSame(tap.changes(), tap.scan());
        }
    }

    @Test
    void aNewKeyIsADeleteAndAMoveAndOtherTablesArePassedOver() {
        ScratchDatabase other = SERVER.database().execute(TABLE);
        Tap tap = new Tap(source.execute(TABLE + "CREATE TABLE \"T\" LIKE t"), "t");
        other.execute("SET binlog_format = STATEMENT; INSERT INTO t VALUES (7, 'other'); TRUNCATE t");
        source.execute("""
                INSERT INTO t VALUES (1, 'a'), (2, NULL); INSERT INTO "T" VALUES (8, 'other'); TRUNCATE "T"; FLUSH BINARY LOGS;
                BEGIN; INSERT INTO t VALUES (3, 'never'); ROLLBACK;
                BEGIN; UPDATE t SET v = 'b' WHERE id = 2; SAVEPOINT s; DELETE FROM t; ROLLBACK TO s; COMMIT;
                UPDATE t SET id = 9 WHERE id = 1; DELETE FROM t WHERE id = 2""");

        assertThat(tap.changes())
                .containsExactly(
                        "INSERT t 1,a", "INSERT t 2,", "UPDATE t 2,b", "DELETE t 1,", "MOVE t 9,a", "DELETE t 2,");
        assertThat(tap.changes()).isEmpty();
    }

    @Test
    void compressedEventsAndEventsWithoutChecksumsAreRead() {
        Tap tap = new Tap(source.execute(TABLE), "t");
        source.execute("""
                SET GLOBAL log_bin_compress = ON, GLOBAL log_bin_compress_min_len = 10, GLOBAL binlog_checksum = NONE;
                INSERT INTO t VALUES (1, 'long enough'); UPDATE t SET v = 'still long enough';
                SET GLOBAL binlog_checksum = CRC32;
                DELETE FROM t; TRUNCATE TABLE t; SET GLOBAL log_bin_compress = OFF""");

        assertThat(tap.changes())
                .containsExactly(
                        "INSERT t 1,long enough",
                        "UPDATE t 1,still long enough",
                        "DELETE t 1,",
                        "RELOAD t it was truncated");
    }

    @Test
    void whatChangesRowsWithoutLoggingThemReloadsTheTable() {
        String name = source.row("SELECT database()");
        source.execute(TABLE + """
                CREATE TABLE "té" (id int PRIMARY KEY, v varchar(20)) PARTITION BY RANGE (id) (PARTITION a VALUES LESS THAN (99));
                CREATE TABLE spare (id int PRIMARY KEY, v varchar(20)); CREATE TABLE plain (id int) ENGINE = MyISAM;
                CREATE VIEW seen AS SELECT * FROM t""");
        Tap tap = new Tap(source, "t", "té");
        Map<String, String> reloaded = new LinkedHashMap<>();
        reloaded.put("/* drop */ truncate -- all\n `t`", "t");
        reloaded.put("USE mysql; SET STATEMENT lock_wait_timeout = 9 FOR TRUNCATE " + name + " . t", "t");
        reloaded.put(
                "SET session_track_system_variables = ''; SET NAMES latin1; SET @s = X'5452554e434154452074e9'; EXECUTE IMMEDIATE CONVERT(@s USING latin1)",
                "té");
        reloaded.put("/*!40000 DROP TABLE t */;" + TABLE, "t");
        reloaded.put(TABLE.replace("CREATE", "CREATE OR REPLACE"), "t");
        reloaded.put("RENAME TABLE t TO old, spare TO t, old TO spare", "t");
        reloaded.put("ALTER TABLE t RENAME old; ALTER TABLE old RENAME TO t", "t");
        reloaded.put("ALTER TABLE t MODIFY v varchar(1); ALTER TABLE t MODIFY v varchar(20)", "t");
        reloaded.put("ALTER TABLE t ADD INDEX (v), DROP v, ADD v varchar(20)", "t");
        reloaded.put("ALTER TABLE t ADD w int FIRST; INSERT INTO t VALUES (5, 1, 'a'); ALTER TABLE t DROP w", "t");
        reloaded.put("ALTER IGNORE TABLE t ADD UNIQUE (v)", "t");
        reloaded.put("ALTER TABLE \"té\" TRUNCATE PARTITION a", "té");
        reloaded.put(
                "TRUNCATE spare; CREATE OR REPLACE TABLE t LIKE spare; ALTER TABLE té EXCHANGE PARTITION a WITH TABLE t",
                "t té");
        reloaded.put("SET binlog_format = STATEMENT; INSERT INTO seen VALUES (1, 'a'), (2, 'b')", "t té");
        reloaded.put("SET binlog_format = MIXED; USE mysql; DELETE FROM " + name + ".t WHERE id = 2", "t té");
        reloaded.put("SET binlog_row_image = MINIMAL; UPDATE t SET id = 3", "t");
        reloaded.put(
                "BEGIN; INSERT INTO té VALUES (1, 'a'); SAVEPOINT s; DELETE FROM t; INSERT INTO plain VALUES (1); ROLLBACK TO s; COMMIT",
                "t");
        reloaded.put("SET binlog_row_image = MINIMAL; DELETE FROM t", "");
        reloaded.put("""
                CREATE INDEX i ON t (v); ALTER TABLE t DROP INDEX i, ADD CONSTRAINT c CHECK (id > 0), COMMENT 'DROP v, \\'', ALTER v SET DEFAULT 'x';
                ALTER TABLE t ENGINE = InnoDB; ALTER TABLE té ADD PARTITION (PARTITION b VALUES LESS THAN MAXVALUE);
                CREATE TABLE copy AS SELECT * FROM t; CREATE TEMPORARY TABLE té (id int); DROP TEMPORARY TABLE té; DROP TABLE copy""", "");

        reloaded.forEach((statements, tables) -> {
            source.execute(statements);
            assertThat(String.join(" ", tap.reloads())).as(statements).isEqualTo(tables);
        });
    }

    @Test
    void aTableIsReloadedOnlyWhenAChangeCanHaveCascadedToIt() {
        source.execute("""
                CREATE TABLE top (id int PRIMARY KEY, note int);
                CREATE TABLE middle (id int PRIMARY KEY, top int, FOREIGN KEY (top) REFERENCES top (id) ON DELETE CASCADE ON UPDATE CASCADE);
                CREATE TABLE leaf (id int PRIMARY KEY, middle int, FOREIGN KEY (middle) REFERENCES middle (id) ON DELETE SET NULL);
                CREATE TABLE moved (id int PRIMARY KEY, top int, FOREIGN KEY (top) REFERENCES top (id) ON UPDATE CASCADE);
                CREATE TABLE strict (id int PRIMARY KEY, top int, FOREIGN KEY (top) REFERENCES top (id))""");
        Tap tap = new Tap(source, "leaf", "moved", "strict");

        source.execute(
                "INSERT INTO top VALUES (1, 0), (2, 0); UPDATE top SET note = 1; SET foreign_key_checks = 0; DELETE FROM top WHERE id = 2");
        assertThat(tap.reloads()).isEmpty();
        source.execute("UPDATE top SET id = 5");
        assertThat(tap.reloads()).containsExactly("moved");
        source.execute("DELETE FROM top");
        assertThat(tap.reloads()).containsExactly("leaf");
    }

    @Test
    void anXaTransactionCountsWhenItCommitsEvenIfItWasPreparedInAnEarlierRunAndFile() throws SQLException {
        Tap tap = new Tap(source.execute(TABLE), "t");
        try (Connection connection = source.connect();
                Statement late = connection.createStatement()) {
            late.execute("XA START 'late'; INSERT INTO t VALUES (1, 'late'); XA END 'late'; XA PREPARE 'late'");
            source.execute("""
                    XA START 'x'; INSERT INTO t VALUES (2, 'never'); XA END 'x'; XA PREPARE 'x'; XA ROLLBACK 'x';
                    XA START 'x'; INSERT INTO t VALUES (3, 'two'); XA END 'x'; XA PREPARE 'x'; XA COMMIT 'x';
                    XA START 'x'; INSERT INTO t VALUES (4, 'one'); XA END 'x'; XA COMMIT 'x' ONE PHASE; FLUSH BINARY LOGS""");
            assertThat(tap.changes()).containsExactly("INSERT t 3,two", "INSERT t 4,one");

            late.execute("XA COMMIT 'late'");
            assertThat(tap.changes()).containsExactly("INSERT t 1,late");
        }

        // From now on a load starts under a lock, as it does in MySQL.
        String name = source.row("SELECT database()");
        source.execute(
                "CREATE USER locker IDENTIFIED BY 'pw'; GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO locker; GRANT SELECT ON "
                        + name + ".* TO locker");
        String locker = source.endpoint().replaceFirst("//.*@", "//locker:pw@");
        for (String grant : List.of(
                "GRANT LOCK TABLES ON `" + name + "`.* TO 'locker'@'%';", "GRANT RELOAD ON *.* TO 'locker'@'%';")) {
            ScratchDatabase target = database(Engine.SQLITE);
            sync(locker, target, "--changes", "log").exits(1).says(grant);
            source.execute(grant);
            sync(locker, target, "--changes", "log").exits(0);
            assertCopied(target);
            source.execute(grant.replace("GRANT", "REVOKE").replace(" TO ", " FROM "));
        }
    }

    @Test
    void aRestartLosesNothingButARestoreAResetAPurgeOrAnotherServerIsAnError() {
        Tap tap = new Tap(source.execute(TABLE), "t");
        Tap careless = new Tap(source, "t");
        source.execute("INSERT INTO t VALUES (1, 'before')");
        SERVER.save();
        source.execute("INSERT INTO t VALUES (2, 'after'); FLUSH BINARY LOGS");
        assertThat(tap.changes()).containsExactly("INSERT t 1,before", "INSERT t 2,after");
        source.execute("SET GLOBAL sync_binlog = 0");
        assertThat(careless.reloads()).containsExactly("t");

        // The same statements leave files of the same names, sizes and GTIDs.
        SERVER.restore();
        source.execute("INSERT INTO t VALUES (2, 'other'); FLUSH BINARY LOGS; INSERT INTO t VALUES (3, 'more')");
        assertLost(tap, "has been restored");

        Tap purged = new Tap(source, "t");
        source.execute("FLUSH BINARY LOGS");
        await().untilAsserted(() -> {
            source.execute("PURGE BINARY LOGS BEFORE '2037-01-01'");
            assertThat(source.rows("SHOW BINARY LOGS")).hasSize(1);
        });
        assertLost(purged, "purged");

        source.execute("RESET MASTER; INSERT INTO t VALUES (4, 'a')");
        Tap reset = new Tap(source, "t");
        source.execute("RESET MASTER");
        assertLost(reset, "reset");

        Tap failedOver = new Tap(source, "t");
        source.execute("SET GLOBAL server_id = 2; SET server_id = 2; RESET MASTER; INSERT INTO t VALUES (5, 'a')");
        assertLost(failedOver, "failover");
    }

    private static void assertLost(Tap tap, String why) {
        assertThatThrownBy(tap::changes)
                .isInstanceOf(LostPositionException.class)
                .hasMessageContainingAll(why, "--full-refresh");
    }

    @Test
    void onlyTheStartOfAnEventThatIsTooLargeIsHeld() {
        source.execute(
                "SET GLOBAL max_allowed_packet = 1 << 26; CREATE TABLE t (id int PRIMARY KEY, v longtext CHARSET ascii); CREATE TABLE other LIKE t");
        Tap tap = new Tap(source, "t");
        // A packet has at most 16 MB, so both take two.
        source.execute(
                "INSERT INTO other VALUES (1, repeat('a', 1 << 24)); INSERT INTO t VALUES (1, repeat('abc', 6 << 20))");
        assertThat(tap.changes().equals(List.of("INSERT t 1," + "abc".repeat(6 << 20))))
                .as("the value is whole")
                .isTrue();

        source.execute("UPDATE t SET id = 2");
        assertThat(tap.changes()).containsExactly("RELOAD t one change to it takes more than 33 MB of the binlog");
    }

    @Test
    void aRunNamesWhatIsMissingAndNeedsNoMoreThanThat() {
        ScratchDatabase target = database(Engine.SQLITE);
        String name = source.row("SELECT database()");
        source.execute(TABLE + """
            CREATE TABLE child (id int PRIMARY KEY, t int, FOREIGN KEY (t) REFERENCES t (id) ON DELETE CASCADE);
            INSERT INTO t VALUES (1, 'a'), (2, 'b'); INSERT INTO child VALUES (10, 1), (20, 2);
            CREATE USER reader IDENTIFIED BY 'pw'; SET GLOBAL binlog_format = MIXED; GRANT SELECT, LOCK TABLES ON\s""" + name + ".* TO reader");
        String reader = source.endpoint().replaceFirst("//.*@", "//reader:pw@");
        String setting = "SET GLOBAL binlog_format = 'ROW';";
        String grant = "GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO 'reader'@'%';";

        Result refused = sync(reader, target, "--changes", "log");
        source.execute(setting + grant);
        refused.exits(2).says(setting, grant);

        sync(reader, target, "--changes", "log").exits(0);
        source.execute("DELETE FROM t WHERE id = 1");
        sync(reader, target, "--changes", "log").exits(0).says("cascaded");
        assertThat(target.rows("SELECT * FROM t, child")).containsExactly("2|b|20|2");
    }

    @Test
    void columnsThatWereAddedBetweenRunsGetTheirValuesWithoutALoad() {
        ScratchDatabase target = database(Engine.POSTGRES);
        source.execute(TABLE + "INSERT INTO t SELECT seq, 'old' FROM seq_1_to_50");
        sync(source, target, "--changes", "log").exits(0);

        source.execute("""
            INSERT INTO t VALUES (51, 'before');
            ALTER TABLE t ADD a decimal(5,2); INSERT INTO t VALUES (52, 'between', 7);
            ALTER TABLE t ADD COLUMN b varchar(9) DEFAULT NULL, ADD c date; INSERT INTO t VALUES (53, 'after', 8, 'b', '2026-01-02')""");
        assertThat(sync(source, target, "--changes", "log").exits(0).total("read"))
                .isEqualTo(3);
        assertCopied(target);

        // The catalogue no longer shows the default that the old rows got.
        source.execute("ALTER TABLE t ADD d int DEFAULT 1; ALTER TABLE t ALTER d SET DEFAULT NULL");
        sync(source, target, "--changes", "log").exits(0);
        assertCopied(target);

        source.execute(
                "ALTER TABLE t ADD e int; INSERT INTO t (id, e) VALUES (54, 5); ALTER TABLE t ADD f int AFTER d");
        sync(source, target, "--changes", "log").exits(0);
        assertThat(target.row("SELECT e, f FROM t WHERE id = 54")).isEqualTo("5|<null>");
    }

    @Test
    void rowsFromBeforeAColumnWithAConstantDefaultGetThatConstant() {
        Tap tap = new Tap(source.execute(TABLE), "t");
        source.execute(
                "INSERT INTO t VALUES (1, 'a'); ALTER TABLE t ADD a decimal(5,2) NOT NULL DEFAULT -1.5, ADD b varchar(9) DEFAULT 'x y'; INSERT INTO t VALUES (2, 'b', 7, NULL)");

        assertThat(tap.carryOn()).contains(Map.of("a", "-1.50", "b", "x y"));
        assertThat(tap.changes()).containsExactly("INSERT t 1,a,-1.50,x y", "INSERT t 2,b,7.00,");
    }

    @Test
    void aTimeThatOnlyTextCanHoldWidensItsColumnAsInALoad() {
        ScratchDatabase target = database(Engine.POSTGRES);
        source.execute("CREATE TABLE t (id int PRIMARY KEY, v time); INSERT INTO t VALUES (1, '01:02:03')");
        sync(source, target, "--changes", "log").exits(0);

        for (int id = 2; id <= 3; id++) {
            source.execute("INSERT INTO t VALUES (" + id + ", '-100:00:00')");
            sync(source, target, "--changes", "log").exits(0);
            assertCopied(target);
        }
    }

    @Test
    void followingIntoTheSameServerOutlivesALostConnectionAndANewColumn() throws Exception {
        ScratchDatabase target = SERVER.database();
        source.execute(TABLE + "INSERT INTO t VALUES (1, 'loaded')");
        try (Child child = Child.start(folder, "sync", source, target, "--changes", "log", "--follow")) {
            for (String change : List.of(
                    "INSERT INTO t VALUES (2, 'a')",
                    "UPDATE t SET id = id + 10",
                    "ALTER TABLE t ADD w int DEFAULT 3",
                    "DELETE FROM t WHERE id = 11")) {
                source.execute(change);
                await().atMost(Duration.ofMinutes(1)).ignoreExceptions().untilAsserted(() -> assertCopied(target));
                if (change.startsWith("UPDATE")) {
                    source.rows(
                                    "SELECT id FROM information_schema.processlist WHERE command = 'Binlog Dump' AND db = database()")
                            .forEach(id -> source.execute("KILL " + id));
                }
            }
            assertThat(child.process().isAlive()).isTrue();
        }
    }

    private void assertCopied(ScratchDatabase target) {
        assertThat(target.rows("SELECT * FROM t ORDER BY id")).isEqualTo(source.rows("SELECT * FROM t ORDER BY id"));
    }

    /** Shows only the first difference, since the rows are long. */
    private static void assertSame(List<String> logged, List<String> scanned) {
        for (int row = 0; row < Math.min(logged.size(), scanned.size()); row++) {
            assertThat(logged.get(row)).isEqualTo(scanned.get(row));
        }
        assertThat(logged.size()).isEqualTo(scanned.size()).isPositive();
    }
}
