package dev.millrace.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.millrace.testkit.scratch.ScratchDatabase;
import java.io.IOException;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** What a new table gets besides its rows, between every two kinds of database. */
class CarryOverTest extends CommandTest {
    @Retention(RetentionPolicy.RUNTIME)
    @ParameterizedTest
    @MethodSource("directions")
    private @interface InEachDirection {}

    static Stream<Arguments> directions() {
        return Stream.of(Engine.values())
                .flatMap(from -> Stream.of(Engine.values()).map(to -> Arguments.of(from, to)));
    }

    private ScratchDatabase shop(Engine engine) {
        String serial = switch (engine) {
            case POSTGRES -> "serial PRIMARY KEY";
            case MARIADB -> "int AUTO_INCREMENT PRIMARY KEY";
            case SQLITE -> "INTEGER PRIMARY KEY AUTOINCREMENT";
        };
        return database(engine).execute("""
                CREATE TABLE customer (id %1$s, email varchar(40) NOT NULL UNIQUE, tier varchar(9) NOT NULL DEFAULT 'it''s; --',
                  credit decimal(8,2) DEFAULT -1.25, joined timestamp NULL DEFAULT CURRENT_TIMESTAMP, day date DEFAULT CURRENT_DATE, boss int,
                  CONSTRAINT led_by FOREIGN KEY (boss) REFERENCES customer (id) ON DELETE SET NULL);
                CREATE TABLE sale (customer int NOT NULL, number int NOT NULL, PRIMARY KEY (customer, number),
                  CONSTRAINT made_to FOREIGN KEY (customer) REFERENCES customer (id) ON DELETE CASCADE);
                CREATE TABLE line (id %1$s, customer int, sale int, amount int,
                  CONSTRAINT part_of FOREIGN KEY (customer, sale) REFERENCES sale (customer, number) ON UPDATE CASCADE ON DELETE CASCADE);
                CREATE INDEX by_amount ON line (amount DESC, sale);
                INSERT INTO customer (email) VALUES ('a'), ('b'), ('gone'); DELETE FROM customer WHERE id = 3;
                UPDATE customer SET boss = 2 WHERE id = 1;
                INSERT INTO sale VALUES (1, 1), (2, 1); INSERT INTO line (customer, sale, amount) VALUES (1, 1, 5), (2, 1, 6);""".formatted(serial));
    }

    @InEachDirection
    void anApplicationCanBePointedAtTheCopy(Engine from, Engine to) {
        ScratchDatabase source = shop(from);
        ScratchDatabase target = database(to);
        assertThat(sync(source, target).counts(6, 6, 0, 0, 0).out())
                .doesNotContain("refused", "broken", "\"default\"", "\"index\"");
        sync(source, target).counts(6, 0, 0, 6, 0);

        target.execute("INSERT INTO customer (email) VALUES ('new')");
        assertThat(
                        target.row(
                                "SELECT id, tier, credit FROM customer WHERE email = 'new' AND joined > '2020-01-01' AND day > '2020-01-01'"))
                .isEqualTo("4|it's; --|-1.25");
        refuses(target, "INSERT INTO customer (email) VALUES ('a')", "unique|duplicate");
        refuses(target, "INSERT INTO customer (email) VALUES (NULL)", "null");
        refuses(target, "INSERT INTO sale VALUES (1, 1)", "unique|duplicate");
        refuses(target, "INSERT INTO line (customer, sale) VALUES (1, 9)", "foreign key");
        assertThat(index(target, "line", "by_amount")).containsExactly("amount DESC", "sale");
        enforcing(target, "UPDATE sale SET number = 7 WHERE customer = 1; DELETE FROM customer WHERE id = 2");
        assertThat(target.rows("SELECT customer, sale FROM line")).containsExactly("1|7");
        assertThat(target.row("SELECT boss FROM customer WHERE id = 1")).isEqualTo("<null>");
    }

    @InEachDirection
    void laterRunsKeepTheNextNumberPastTheHighestRow(Engine from, Engine to) {
        ScratchDatabase source = shop(from);
        ScratchDatabase target = database(to);
        sync(source, target).exits(0);
        enforcing(source, "INSERT INTO customer (id, email) VALUES (50, 'c'); DELETE FROM customer WHERE id = 2");
        sync(source, target).counts(4, 2, 3, 2, 0);
        assertThat(target.execute("INSERT INTO customer (email) VALUES ('new')").row("SELECT max(id) FROM customer"))
                .isEqualTo("51");
    }

    @OnEachEngine
    void structureFollowsNewNamesAndListsWhatRefersToSomethingLeftOut(Engine engine) {
        ScratchDatabase target = database(engine);
        Result result = run(
                        "sync",
                        shop(Engine.POSTGRES),
                        target,
                        "--rename",
                        "sale=deal",
                        "--rename",
                        "number=serial_no",
                        "--rename",
                        "line.sale=deal",
                        "--exclude",
                        "customer",
                        "--exclude-columns",
                        "amount")
                .exits(0);
        result.says(
                "foreign key (it refers to customer, which is left out): deal.made_to",
                "index (a column of it is left out): line.by_amount");
        enforcing(target, "UPDATE deal SET serial_no = 7");
        assertThat(target.rows("SELECT deal FROM line")).containsExactly("7", "7");
    }

    @OnEachEngine
    void aChosenKeyLeavesTheSourcesOwnUniqueAndReferredTo(Engine engine) {
        ScratchDatabase target = database(engine);
        run("sync", shop(Engine.POSTGRES), target, "--key", "customer.email")
                .exits(0)
                .says("becomes a unique key");
        refuses(target, "INSERT INTO customer (id, email) VALUES (1, 'z')", "unique|duplicate");
        refuses(target, "INSERT INTO sale VALUES (9, 1)", "foreign key");
    }

    @ParameterizedTest
    @CsvSource({"POSTGRES, 10", "MARIADB, 10", "SQLITE, 10", "POSTGRES, 12000", "MARIADB, 12000", "SQLITE, 12000"})
    void rowsThatBreakAConstraintAreReportedAndCostNothingElse(Engine engine, int rows) {
        ScratchDatabase source = database(Engine.SQLITE).execute("""
                CREATE TABLE team (id INTEGER PRIMARY KEY, code TEXT UNIQUE, head INT REFERENCES staff);
                CREATE TABLE staff (id INTEGER PRIMARY KEY, team INT CONSTRAINT member_of REFERENCES team, pay INT, mail TEXT UNIQUE);
                CREATE INDEX by_pay ON staff (pay);
                INSERT INTO team VALUES (1, '1', 1), (2, '01', 2);
                WITH n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < %d) INSERT INTO staff SELECT i, iif(i > 3, 1, 70 + i / 2), 0, i FROM n""".formatted(rows));
        ScratchDatabase target = database(engine);
        assertThat(sync(source, target, "--type", "code=int32")
                        .counts(rows + 2, rows + 2, 0, 0, 0)
                        .out())
                .contains(
                        "\"name\":\"member_of\",\"reason\":\"3 rows have no parent in team, such as team = 70, 71",
                        "1 value is repeated, such as code = 1")
                .doesNotContain("refused");
        refuses(target, "INSERT INTO staff (team) VALUES (9)", "foreign key");
        refuses(target, "UPDATE team SET head = -1", "foreign key");
        refuses(target, "INSERT INTO staff (mail) VALUES ('1')", "unique|duplicate");
        assertThat(index(target, "staff", "by_pay")).containsExactly("pay");
        assertThat(index(target, "team", "team_code_key")).containsExactly("code");

        source.execute("UPDATE staff SET pay = 5 WHERE id IN (1, 4); DELETE FROM staff WHERE id = 3");
        assertThat(sync(source, target, "--type", "code=int32")
                        .counts(rows + 1, 2, 1, rows - 1, 0)
                        .out())
                .doesNotContain("caveats");
    }

    @OnEachEngine
    void aLoadThatStartsAgainForARepeatedKeyStillGetsItsStructure(Engine engine) {
        ScratchDatabase source = ScratchDatabase.postgres().execute("""
                CREATE TABLE kind (id int PRIMARY KEY); INSERT INTO kind SELECT generate_series(1, 11000);
                CREATE TABLE item (code int, kind int NOT NULL DEFAULT 2 REFERENCES kind); CREATE INDEX by_kind ON item (kind);
                INSERT INTO item SELECT n % 11000, 1 FROM generate_series(1, 11001) n""");
        ScratchDatabase target = database(engine);
        sync(source, target, "--key", "item.code").counts(22_001, 22_000, 0, 1, 0);
        assertThat(target.tables()).containsExactly("item", "kind");
        assertThat(index(target, "item", "by_kind")).containsExactly("kind");
        refuses(target, "INSERT INTO item VALUES (-1, -1)", "foreign key");
    }

    @OnEachEngine
    void aNewTableRefersToOneThatAnEarlierRunMade(Engine engine) {
        ScratchDatabase source = shop(Engine.POSTGRES);
        ScratchDatabase target = database(engine);
        sync(source, target, "--table", "customer").exits(0);
        source.execute("INSERT INTO customer (id, email) VALUES (8, 'c'); INSERT INTO sale VALUES (8, 1)");
        assertThat(sync(source, target).counts(8, 6, 0, 2, 0).out()).doesNotContain("broken", "refused");
        refuses(target, "INSERT INTO sale VALUES (9, 1)", "foreign key");
    }

    @OnEachEngine
    void anUnsignedBigintStillNumbersItself(Engine engine) {
        ScratchDatabase source = ScratchDatabase.mariadb().execute("""
                CREATE TABLE post (id bigint unsigned AUTO_INCREMENT PRIMARY KEY, n int) AUTO_INCREMENT = 100;
                CREATE TABLE tag (post bigint unsigned REFERENCES post (id)); INSERT INTO post VALUES (7, 0); INSERT INTO tag VALUES (7)""");
        ScratchDatabase target = database(engine);
        sync(source, target).counts(2, 2, 0, 0, 0);
        assertThat(target.execute("INSERT INTO post (n) VALUES (1)").row("SELECT max(id) FROM post"))
                .isEqualTo("100");
        sync(source.execute("INSERT INTO post VALUES (12345678901234567, 0)"), target)
                .counts(3, 1, 1, 2, 0);
        assertThat(target.execute("INSERT INTO post (n) VALUES (1)").row("SELECT max(id) FROM post"))
                .isEqualTo("12345678901234568");
        refuses(target, "INSERT INTO tag VALUES (8)", "foreign key");
    }

    @OnEachEngine
    void defaultsAndCommentsArriveAsTheirOwnText(Engine engine) {
        ScratchDatabase source = ScratchDatabase.postgres().execute("""
                CREATE TABLE t (n int, words text DEFAULT 'a\\''); DROP TABLE t; -- 😀', flag boolean DEFAULT true, bytes bytea DEFAULT '\\x00ff',
                  since date DEFAULT '2020-02-29', id uuid DEFAULT gen_random_uuid(), at timestamptz(3) NOT NULL DEFAULT now(), price numeric(20,2) DEFAULT 1.5);
                COMMENT ON TABLE t IS 'it''s \\'; COMMENT ON COLUMN t.n IS '*/ "n"'""");
        ScratchDatabase middle = database(engine);
        ScratchDatabase target = ScratchDatabase.postgres();
        Result first = run("sync", source, middle).exits(0);
        middle.execute("INSERT INTO t (n) VALUES (1), (2)");
        sync(middle, target).counts(2, 2, 0, 0, 0);
        target.execute("INSERT INTO t (n, at) VALUES (3, now())");
        assertThat(target.rows("SELECT DISTINCT words, flag::int, bytes::text, since, price FROM t"))
                .containsExactly("a\\'); DROP TABLE t; -- 😀|1|\\x00ff|2020-02-29|1.50");
        assertThat(target.row("SELECT count(DISTINCT id::uuid) FROM t WHERE n < 3 AND at > '2020-01-01'"))
                .isEqualTo("2");
        if (engine == Engine.SQLITE) {
            first.says("comment (the target has none): t, t.n");
        } else {
            assertThat(target.row("SELECT obj_description('t'::regclass), col_description('t'::regclass, 1)"))
                    .isEqualTo("it's \\|*/ \"n\"");
        }
    }

    @Test
    void postgresGetsBackWhatNeedsNoTranslationAndListsWhatItRefuses() {
        String kept = """
                CREATE TABLE p (id bigint GENERATED ALWAYS AS IDENTITY (START 10 INCREMENT 5) PRIMARY KEY, a text COLLATE "C" CHECK (a <> ''),
                  b int DEFAULT 6 * 7, span int4range, EXCLUDE USING gist (span WITH &&), UNIQUE (a, b) INCLUDE (span), c int UNIQUE DEFERRABLE);
                CREATE TABLE c (a text, b int, FOREIGN KEY (a, b) REFERENCES p (a, b) MATCH FULL ON DELETE SET DEFAULT DEFERRABLE INITIALLY DEFERRED);
                CREATE INDEX lowered ON p (lower(a)) WHERE b > 0; CREATE INDEX hashed ON p USING hash (a); INSERT INTO p (a) VALUES ('x');""";
        ScratchDatabase source = ScratchDatabase.postgres().execute(kept + """
                CREATE FUNCTION own(int) RETURNS int IMMUTABLE LANGUAGE sql AS 'SELECT 1'; CREATE INDEX lost ON p (own(b));
                ALTER TABLE c ALTER b SET DEFAULT own(1), ADD CONSTRAINT odd CHECK (own(b) = 1); CREATE VIEW v AS SELECT 1; CREATE SEQUENCE free""");
        ScratchDatabase target = ScratchDatabase.postgres();
        run("sync", source, target)
                .exits(0)
                .says(
                        "function own(integer) does not exist",
                        "p.lost",
                        "c.odd",
                        "c.b",
                        "view: v",
                        "sequence: free",
                        "routine: own");
        ScratchDatabase expected = ScratchDatabase.postgres().execute(kept);
        for (String query : List.of(
                "SELECT indexdef FROM pg_indexes WHERE tablename IN ('p', 'c')",
                "SELECT conname, pg_get_constraintdef(oid) FROM pg_constraint WHERE conrelid IN ('p'::regclass, 'c'::regclass)",
                "SELECT column_name, column_default, collation_name, identity_generation FROM information_schema.columns WHERE table_name IN ('p', 'c')",
                "INSERT INTO p (a) VALUES ('y') RETURNING id")) {
            assertThat(target.rows(query)).containsExactlyInAnyOrderElementsOf(expected.rows(query));
        }
    }

    @Test
    void mariadbGetsBackItsOwnDefinitionsEvenFromAUserWhoMayOnlyRead() {
        ScratchDatabase source = ScratchDatabase.mariadb().execute("""
                CREATE TABLE p (id int unsigned AUTO_INCREMENT PRIMARY KEY, a varchar(20) COLLATE latin1_german2_ci NOT NULL DEFAULT 'a?' COMMENT 'it''s', body text DEFAULT 'x',
                  doc json, bits bit(3) DEFAULT 5, n int DEFAULT (6 * 7), size enum('s', 'm') DEFAULT 'm', up int unsigned,
                  seen timestamp(3) NOT NULL DEFAULT now(3) ON UPDATE now(3), CONSTRAINT filled CHECK (a <> 'it''s'),
                  UNIQUE KEY a (a(5)), KEY b (body(10), n DESC), FULLTEXT KEY words (body), CONSTRAINT up FOREIGN KEY (up) REFERENCES p (id) ON DELETE CASCADE) COMMENT 'all';
                INSERT INTO p (id) VALUES (3)""");
        ScratchDatabase target = ScratchDatabase.mariadb();
        assertThat(sync(Accounts.with(source, "SELECT"), target)
                        .counts(1, 1, 0, 0, 0)
                        .out())
                .doesNotContain("caveats");
        assertThat(target.row("SHOW CREATE TABLE p")
                        .replaceAll(".*_millrace_made.*\n| ROW_FORMAT=DYNAMIC", "")
                        .split(",?\n"))
                .containsExactlyInAnyOrder(source.row("SHOW CREATE TABLE p").split(",?\n"));
    }

    @Test
    void sqliteGetsBackItsChecksCollationsAndSpecialIndexes() {
        ScratchDatabase source = database(Engine.SQLITE).execute("""
                CREATE TABLE [p (1)] (id INTEGER PRIMARY KEY, -- CHECK (0), a comment
                  a TEXT COLLATE NOCASE UNIQUE CONSTRAINT "not, empty" CHECK (a <> ')' /* ( */), b DEFAULT (6 * 7), c DEFAULT plain,
                  up REFERENCES "P (1)" (ID) DEFERRABLE INITIALLY DEFERRED);
                CREATE UNIQUE INDEX partly ON [p (1)] (abs(b)) WHERE b < 0 -- negative
                ; INSERT INTO [p (1)] (a, b) VALUES ('x', -1)""");
        ScratchDatabase target = database(Engine.SQLITE);
        assertThat(sync(source, target).counts(1, 1, 0, 0, 0).out()).doesNotContain("caveats");
        refuses(target, "INSERT INTO [p (1)] (a) VALUES ('X')", "unique");
        refuses(target, "INSERT INTO [p (1)] (a) VALUES (')')", "not, empty");
        refuses(target, "INSERT INTO [p (1)] (b) VALUES (-1)", "partly");
        enforcing(target, "BEGIN; INSERT INTO [p (1)] (up) VALUES (3); INSERT INTO [p (1)] (up) VALUES (2); COMMIT");
        assertThat(target.row("SELECT b, c FROM [p (1)] WHERE id = 3")).isEqualTo("42|plain");
        assertThat(target.row("PRAGMA integrity_check")).isEqualTo("ok");
    }

    @Test
    void whatHasNoTranslationIsListedOnceByTheRunThatMakesTheTables() {
        ScratchDatabase source = ScratchDatabase.mariadb().execute("""
                CREATE TABLE t (id int unsigned PRIMARY KEY, size enum('s', 'm'), name varchar(9) COLLATE utf8mb4_general_ci, n int DEFAULT (6 * 7),
                  twice int AS (n * 2), zero date DEFAULT '0000-00-00', seen timestamp NULL ON UPDATE now(), CONSTRAINT small CHECK (n < 99)) PARTITION BY HASH (id);
                CREATE VIEW v AS SELECT 1 AS one; CREATE SEQUENCE s; CREATE PROCEDURE r() DO 1; CREATE EVENT e ON SCHEDULE EVERY 1 DAY DO DO 1;
                CREATE TRIGGER g BEFORE INSERT ON t FOR EACH ROW DO 1""");
        ScratchDatabase target = ScratchDatabase.postgres();
        assertThat(run("sync", source, target).exits(0).err().lines())
                .containsExactly(
                        "Not carried over:",
                        "  ON UPDATE rule: t.seen",
                        "  case-blind comparison: t.name",
                        "  check (only the source's kind of database has it): t.small",
                        "  default (6 * 7 has no translation): t.n",
                        "  default (the column cannot hold '0000-00-00'): t.zero",
                        "  event: e",
                        "  generation rule (the column holds copies of the values): t.twice",
                        "  list of labels: t.size",
                        "  partitioning: t",
                        "  routine: r",
                        "  sequence: s",
                        "  trigger: t.g",
                        "  unsigned range: t.id",
                        "  view: v");
        assertThat(run("sync", source, target).exits(0).err()).isEmpty();
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRES", "SQLITE"})
    void indexNamesThatWouldMeetAreMadeDistinct(Engine engine) {
        ScratchDatabase source = ScratchDatabase.mariadb()
                .execute(
                        "CREATE TABLE a (n int, KEY n (n), KEY b (n DESC)); CREATE TABLE b (n int, KEY n (n), KEY old (n DESC))");
        ScratchDatabase target = database(engine).execute("CREATE TABLE old (n int)");
        run("sync", source, target)
                .exits(0)
                .says("renamed, as the name is taken", "a.b -> a_b", "b.n -> b_n", "b.old -> b_old");
        assertThat(index(target, "a", "n")).containsExactly("n");
        assertThat(index(target, "b", "b_n")).containsExactly("n");
        assertThat(index(target, "b", "b_old")).containsExactly("n DESC");
    }

    @Test
    void namesAreMeasuredAsTheTargetMeasuresThem() {
        String stem = "é".repeat(40);
        ScratchDatabase source = ScratchDatabase.mariadb()
                .execute("CREATE TABLE t (n int, KEY " + stem + "1 (n), KEY " + stem + "2 (n DESC), " + stem + " int)");
        assertThat(sync(source, ScratchDatabase.mariadb()).exits(0).out()).doesNotContain("caveats");
        ScratchDatabase target = ScratchDatabase.postgres();
        run("sync", source, target).exits(2).says("63 bytes");
        run("sync", source, target, "--rename", stem + "=e").exits(0).says("too long");
        assertThat(target.rows("SELECT indexname FROM pg_indexes WHERE tablename = 't'"))
                .containsExactlyInAnyOrder("é".repeat(31), "é".repeat(30) + "_2");
    }

    @Test
    void mysqlGetsKeysOnTextAndBetweenUnlikeNumbers() {
        ScratchDatabase source = ScratchDatabase.postgres().execute("""
                CREATE TABLE p (id bigint PRIMARY KEY, code text UNIQUE, note text, a varchar(500), b varchar(500), UNIQUE (a, b)); CREATE INDEX by_note ON p (note, id);
                CREATE TABLE c (p int CONSTRAINT fk REFERENCES p); CREATE TABLE d (code text CONSTRAINT fk REFERENCES p (code) DEFERRABLE);
                INSERT INTO p VALUES (1, 'x', repeat('long', 500)); INSERT INTO c VALUES (1); INSERT INTO d VALUES ('x')""");
        ScratchDatabase target = ScratchDatabase.mariadb();
        run("sync", source, target)
                .exits(0)
                .says("d.fk -> d_fk", "deferral (the target has none): d.d_fk", "becomes varchar(768), to fit a key");
        sync(source, target).counts(3, 0, 0, 3, 0);
        assertThat(index(target, "p", "by_note")).containsExactly("note", "id");
        refuses(target, "INSERT INTO c VALUES (2)", "foreign key");
        refuses(target, "INSERT INTO d VALUES ('X')", "foreign key");
    }

    @Test
    void aFailureInALinkedGroupNamesItsTableAndSparesTheOthers() {
        ScratchDatabase source = shop(Engine.POSTGRES).execute("CREATE TABLE apart AS SELECT 1 AS n");
        ScratchDatabase target = database(Engine.SQLITE);
        run("sync", source, target, "--type", "line.amount=date")
                .exits(1)
                .says("The tables that foreign keys link to line were not published either.");
        assertThat(target.tables()).containsExactly("apart");
    }

    /** A row lock on an older table holds the run up once its hidden tables have their keys, and before they are seen. */
    @ParameterizedTest
    @EnumSource(names = {"POSTGRES", "MARIADB"})
    void aKillBeforePublishingLeavesNoTableWithoutItsStructure(Engine engine) throws IOException, SQLException {
        ScratchDatabase source = ScratchDatabase.postgres().execute("""
                CREATE TABLE a (id int PRIMARY KEY, b int); CREATE TABLE b (id int PRIMARY KEY, a int CONSTRAINT to_a REFERENCES a);
                INSERT INTO a SELECT n, n FROM generate_series(1, 11000) n; INSERT INTO b SELECT * FROM a;
                ALTER TABLE a ADD CONSTRAINT to_b FOREIGN KEY (b) REFERENCES b; CREATE INDEX by_a ON b (a);
                CREATE TABLE older (id int PRIMARY KEY, a int REFERENCES a); INSERT INTO older VALUES (1, 1)""");
        ScratchDatabase target = database(engine)
                .execute("CREATE TABLE older (id int PRIMARY KEY, a int); INSERT INTO older VALUES (1, 0)");
        String links = "SELECT constraint_name FROM information_schema.referential_constraints"
                + (target.isMysql() ? " WHERE constraint_schema = database()" : "");
        try (Connection blocker = target.connect();
                Statement statement = blocker.createStatement()) {
            blocker.setAutoCommit(false);
            statement.execute("UPDATE older SET a = 2");
            try (Child child = Child.start(folder, "sync", source, target, "--mode", "mirror")) {
                await().atMost(Duration.ofMinutes(1))
                        .until(() -> target.rows(links).size() == 2);
            }
        }
        assertThat(target.tables()).doesNotContain("a", "b");

        assertThat(sync(source, target, "--mode", "mirror")
                        .counts(22_001, 22_001, 0, 0, 0)
                        .out())
                .doesNotContain("caveats");
        assertThat(target.tables()).containsExactly("a", "b", "older");
        assertThat(target.rows(links)).containsExactlyInAnyOrder("to_a", "to_b");
        assertThat(index(target, "b", "by_a")).containsExactly("a");
    }

    @Test
    void structureFollowsLowercaseAndAnotherSchema() {
        ScratchDatabase database = ScratchDatabase.postgres().execute("""
                CREATE TABLE "Up" ("Id" serial PRIMARY KEY, "Boss" int CONSTRAINT "Led" REFERENCES "Up", n int CHECK (n > 0), CONSTRAINT "Odd" CHECK ("Boss" > 0));
                INSERT INTO "Up" DEFAULT VALUES""");
        run("sync", database, database, "--lowercase", "--schema", "copy")
                .exits(0)
                .says("check (column Boss is renamed, retyped or left out): copy.up.Odd");
        assertThat(database.row("INSERT INTO copy.up (boss) VALUES (1) RETURNING id"))
                .isEqualTo("2");
        assertThat(database.row("SELECT last_value FROM \"Up_Id_seq\"")).isEqualTo("1");
        refuses(database, "INSERT INTO copy.up (boss) VALUES (9)", "\"led\"");
        refuses(database, "INSERT INTO copy.up (n) VALUES (0)", "up_n_check");
    }

    private static void refuses(ScratchDatabase database, String statement, String reason) {
        assertThatThrownBy(() -> enforcing(database, statement)).hasMessageFindingMatch("(?i)" + reason);
    }

    /** SQLite enforces foreign keys only when asked. */
    private static void enforcing(ScratchDatabase database, String statements) {
        database.execute(
                (database.isPostgres() || database.isMysql() ? "" : "PRAGMA foreign_keys = ON; ") + statements);
    }

    /** The columns of an index. */
    private static List<String> index(ScratchDatabase database, String table, String name) {
        String query = database.isPostgres()
                ? "SELECT unnest(string_to_array(substring(indexdef FROM '[(](.*)[)]'), ', ')) FROM pg_indexes WHERE tablename = '%s' AND indexname = '%s'"
                : database.isMysql()
                        ? "SELECT concat(column_name, if(collation = 'D', ' DESC', '')) FROM information_schema.statistics"
                                + " WHERE table_schema = database() AND table_name = '%s' AND index_name = '%s' ORDER BY seq_in_index"
                        : "SELECT c.name || iif(c.desc, ' DESC', '') FROM pragma_index_list('%s') i, pragma_index_xinfo(i.name) c WHERE i.name = '%s' AND c.key ORDER BY c.seqno";
        return database.rows(query.formatted(table, name));
    }
}
