package dev.millrace.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.testkit.scratch.ScratchDatabase;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class VerifyTest extends ComparingTest {
    @OnEachEngine
    void namesMissingExtraAndDifferingKeysWithTheirColumnsAndValues(Engine engine) {
        ScratchDatabase source = letters(Engine.POSTGRES);
        ScratchDatabase target = copy(source, engine);
        shows(equal(source, target), "{'equal':true,", "'source':3,'target':3");

        target.execute(
                "DELETE FROM t WHERE id = 1; UPDATE t SET name = 'B' WHERE id = 2; INSERT INTO t VALUES (4, 'd'), (5, 'e')");

        shows(
                finds("1 missing, 2 extra, 1 differing", source, target),
                "'source':3,'target':4",
                "'columns':{'name':1}",
                "{'kind':'missing','key':{'id':'1'},'rows':1}",
                "{'kind':'extra','key':{'id':'5'},'rows':1}",
                "{'kind':'differing','key':{'id':'2'},'rows':1,'values':{'name':{'source':'b','target':'B'}}}");
        assertThat(run("verify", source, target, "--limit", 1).exits(4).out().replaceAll(" in [\\d.]+s", ""))
                .isEqualTo("""
                        table  result     mode    source  target  missing  extra  differing
                        t      different  mirror       3       4        1      2          1

                        t:
                          Columns that differ: name (1 row)
                          missing    id=1
                          extra      id=4
                          extra      and 1 more; --limit N shows more
                          differing  id=2
                                       name: "b" in the source, "B" in the target

                        1 table: 0 equal, 1 different
                        """);
    }

    @OnEachEngine
    void writesNothingToEitherEnd(Engine engine) {
        ScratchDatabase source = letters(engine);
        ScratchDatabase target = letters(engine).execute("DELETE FROM t WHERE id = 1");

        finds("1 missing", source, target);

        assertThat(target.rows("SELECT id FROM t")).containsExactly("2", "3");
        for (ScratchDatabase end : List.of(source, target)) {
            run("status", end).exits(1).says("No flow has written");
            assertThatThrownBy(() -> end.rows("SELECT * FROM _millrace_state")).hasMessageContaining("_millrace_state");
        }
    }

    @Test
    void makesNoTargetThatIsNotThere() {
        ScratchDatabase source = letters(Engine.POSTGRES);

        shows(finds("3 missing", source, "sqlite:" + folder.resolve("new/copy.db")), "'exists':false");
        finds("3 missing", source, folder.resolve("new") + "/");

        assertThat(folder).isEmptyDirectory();
    }

    @OnEachEngine
    void aMissingTableOrColumnIsADifferenceEvenWithoutRows(Engine engine) {
        ScratchDatabase source = letters(engine).execute("CREATE TABLE unused (id int)");
        ScratchDatabase target = database(engine)
                .execute("CREATE TABLE t (id int PRIMARY KEY, own int); INSERT INTO t VALUES (1, 7), (2, 7), (3, 7)");

        shows(verify(source, target, "--table", "unused").exits(4), "'exists':false");
        shows(verify(source, target, "--table", "t").exits(4), "'missingColumns':['name']", "'missing':0");
        equal(source, target, "--table", "t", "--schema-changes", "ignore");
        shows(
                finds("3 missing", source, target, "--table", "t", "--rename", "id=other"),
                "'missingColumns':['other','name']");
    }

    @OnEachEngine
    void takesTheFlagsThatPickNameAndRetype(Engine engine) {
        ScratchDatabase source = letters(Engine.POSTGRES);
        Object[] flags = {
            "--query",
            "SELECT id AS \"Id\", name, 1 AS one FROM t",
            "--into",
            "u",
            "--lowercase",
            "--exclude-columns",
            "one",
            "--rename",
            "name=label",
            "--type",
            "Id=text(5)",
            "--key",
            "Id"
        };
        ScratchDatabase target = copy(source, engine, flags);
        Object[] arguments =
                Stream.concat(Stream.of(source, target), Stream.of(flags)).toArray();
        equal(arguments);

        target.execute("UPDATE u SET label = 'x' WHERE id = '3'");

        shows(finds("1 differing", arguments), "'key':{'id':'3'},'rows':1,'values':{'label':");
    }

    @OnEachEngine
    void matchesCompositeTextKeysByTheirBytesWhateverTheCollation(Engine engine) {
        String blind = switch (engine) {
            case POSTGRES -> "blind";
            case MARIADB -> "utf8mb4_general_ci";
            default -> "NOCASE";
        };
        ScratchDatabase source = database(Engine.SQLITE).execute("""
                CREATE TABLE t (a text, b text, v text, PRIMARY KEY (a, b));
                INSERT INTO t VALUES ('ab', 'c', 'x'), ('a', 'bc', 'x'), ('é', '', 'x'), ('Z', 'z', 'x')""");
        ScratchDatabase target = database(engine);
        if (engine == Engine.POSTGRES) {
            target.execute(
                    "CREATE COLLATION blind (provider = icu, locale = 'und-u-ks-level2', deterministic = false)");
        }
        target.execute("""
                CREATE TABLE t (a varchar(9) COLLATE %1$s, b varchar(9) COLLATE %1$s, v varchar(9) COLLATE %1$s, PRIMARY KEY (b, a));
                INSERT INTO t VALUES ('ab', 'c', 'x'), ('a', 'bc', 'X'), ('é', '', 'x '), ('z', 'z', 'x')""".formatted(blind));

        shows(finds("1 missing, 1 extra, 2 differing", source, target), "'missing','key':{'b':'z','a':'Z'}");
    }

    @OnEachEngine
    void comparesATableWithoutAKeyAsAMultiset(Engine engine) {
        ScratchDatabase source = database(engine)
                .execute(
                        "CREATE TABLE t (a int, b text); INSERT INTO t VALUES (1, 'x'), (1, 'x'), (1, 'x'), (NULL, NULL), (2, '')");
        ScratchDatabase target = copy(source, engine);
        equal(source, target);

        target.execute(
                "DELETE FROM t; INSERT INTO t VALUES (1, 'x'), (NULL, NULL), (NULL, NULL), (NULL, NULL), (2, NULL)");

        for (String where : List.of("never", "always")) {
            shows(
                    finds("3 missing, 3 extra", source, target, "--server-hashes", where),
                    "'missing','key':{'a':'1','b':'x'},'rows':2",
                    "'extra','key':{'a':null,'b':null},'rows':2");
        }
    }

    @OnEachEngine
    void goesByTheLastRowOfAKeyThatTheSourceRepeats(Engine engine) {
        Path source = file("t.csv", "id,name", 5000, row -> (row < 4999 ? row : 7) + ",v" + row);
        ScratchDatabase target = copy(source, engine, "--key", "id");
        shows(equal(source, target), "'source':5000,'target':4998", "'superseded':2");

        target.execute("UPDATE t SET name = 'v7' WHERE id = 7");

        shows(finds("1 differing", source, target), "{'source':'v5000','target':'v7'}");
    }

    @OnEachEngine
    void aKeyThatTheTargetRepeatsIsADifferenceEvenIfTheSourceRepeatsItToo(Engine engine) {
        Path source = file("t.csv", "id,name", 5000, row -> Math.min(row, 4999) + ",v");
        ScratchDatabase target = copy(source, engine);
        equal(source, target);

        shows(finds("1 duplicate", source, target, "--key", "id"), "'duplicate','key':{'id':'4999'}", "'superseded':1");
    }

    @OnEachEngine
    void saysWhyASyncWouldRejectARowAndDoesNotCallItsOldVersionExtra(Engine engine) {
        Path source = file("t.csv", "id,amount", "1,10", "2,ten", ",30", "4,40,surplus");
        ScratchDatabase target = database(engine)
                .execute("CREATE TABLE t (id int PRIMARY KEY, amount int); INSERT INTO t VALUES (1, 10), (2, 20)");

        Result result = finds("3 rejected", source, target);

        assertThat(result.out())
                .contains("column amount: \\\"ten\\\" is not", "NULL is not allowed in a key", "line 5 of");
    }

    @OnEachEngine
    void explainsARowThatTheTargetsOwnConstraintRefused(Engine engine) {
        ScratchDatabase source = letters(engine);
        ScratchDatabase target = database(engine)
                .execute("CREATE TABLE t (id int PRIMARY KEY, name varchar(20), CONSTRAINT not_b CHECK (name <> 'b'))");
        sync(source, target).exits(3);

        assertThat(finds("1 missing", source, target).out()).contains("a sync rejected it", "not_b");
    }

    @OnEachEngine
    void judgesByTheModeInWhichTheFlowLastWrote(Engine engine) {
        ScratchDatabase source = letters(engine);
        ScratchDatabase target = copy(source, engine, "--mode", "merge").execute("INSERT INTO t VALUES (9, 'own')");

        shows(equal(source, target), "'mode':'merge'", "'target':3", "'ignored':1");
        equal(source, target, "--mode", "append");
        finds("1 extra", source, target, "--mode", "mirror");
        finds("1 extra", source, target, "--name", "another");
    }

    @OnEachEngine
    void underAFilterCountsOnlyTheTargetsRowsInScope(Engine engine) {
        ScratchDatabase source = database(engine).execute("""
                CREATE TABLE t (id int PRIMARY KEY, name varchar(9), open boolean, day date);
                INSERT INTO t VALUES (1, 'a', true, '2024-01-01'), (2, 'a', true, '2024-01-01'), (3, 'b', true, '2024-01-01')""");
        for (Engine other : Engine.values()) {
            ScratchDatabase target = copy(source, other).execute("""
                    UPDATE t SET open = '0' WHERE id > 1;
                    INSERT INTO t VALUES (4, 'a', '1', '2024-01-01'), (5, 'a', '0', '2024-01-01'),
                        (6, NULL, '1', '2024-01-01'), (7, 'a', '1', '2020-01-01')""");

            shows(
                    finds(
                            "1 extra, 1 differing",
                            source,
                            target,
                            "--where",
                            "name = 'a' AND open AND day > '2023-01-01'"),
                    "'source':2,'target':3",
                    "'ignored':4",
                    "'extra','key':{'id':'4'}");
        }
    }

    @Test
    void oneFailingTableDoesNotHideTheOthers() {
        ScratchDatabase source = letters(Engine.POSTGRES).execute("""
                CREATE VIEW broken AS SELECT id, 1 / (id - 2) AS ratio FROM t;
                CREATE TABLE a AS TABLE t;
                CREATE MATERIALIZED VIEW unfilled AS TABLE t WITH NO DATA""");
        ScratchDatabase target = letters(Engine.POSTGRES)
                .execute("CREATE TABLE broken (id int, ratio int); CREATE TABLE a AS TABLE t LIMIT 2");

        Result result = verify(source, target, "--table", "*", "--table", "broken", "--table", "unfilled")
                .exits(1)
                .says("Table broken was not compared", "division by zero", "Table unfilled was not compared");

        shows(result, "'name':'t','equal':true", "'name':'broken','equal':false,'error':", "'missing':1");
    }

    @Test
    void cutsLongValuesAroundTheirDifferenceAndPrintsNoControlCharacter() {
        String before = "\033[2J" + "🙂".repeat(500);
        Path source = file("a.csv", "id,text", "1," + before + "\033x" + "y".repeat(500));
        Path target = file("b.csv", "id,text", "1," + before + "\033X" + "y".repeat(500));

        String out = run("verify", source, target, "--key", "id").exits(4).out();

        assertThat(out)
                .contains("\"...🙂", "🙂\\x1bxyyy", "🙂\\x1bXyyy", "y...\"")
                .doesNotContain("\033", "?")
                .hasSizeLessThan(600);
    }

    @Test
    void refusesWhatWouldProveNothing() {
        ScratchDatabase database = letters(Engine.POSTGRES);
        Path file = file("t.csv", "id", "1");

        verify(database, database).exits(2).says("compared with itself");
        verify(file, file).exits(2).says("compared with itself");
        verify(database, "-").exits(2).says("cannot be read back");
        verify(database, letters(Engine.SQLITE), "--where", "name = 'a'", "--columns", "id")
                .exits(2)
                .says("needs column name");
    }

    @Test
    void failsOnAQueryThatGivesOtherRowsEachTime() {
        ScratchDatabase source = database(Engine.POSTGRES);
        Object[] flags = {"--query", "SELECT random() AS x FROM generate_series(1, 500)", "--into", "t"};
        ScratchDatabase target = copy(source, Engine.SQLITE, flags);
        target.execute("INSERT INTO t SELECT a.x FROM t a, t b LIMIT 2000");

        verify(Stream.concat(Stream.of(source, target), Stream.of(flags)).toArray())
                .exits(1)
                .says("a second time gave other rows");
    }
}
