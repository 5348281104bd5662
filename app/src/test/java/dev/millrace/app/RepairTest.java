package dev.millrace.app;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.engine.flow.Flow;
import dev.millrace.engine.flow.Side;
import dev.millrace.engine.open.Connectors;
import dev.millrace.engine.verify.Method;
import dev.millrace.engine.verify.Verdict;
import dev.millrace.engine.verify.Verification;
import dev.millrace.testkit.scratch.ScratchDatabase;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class RepairTest extends ComparingTest {
    private static final String DAMAGE =
            "DELETE FROM t WHERE id = 1; UPDATE t SET name = 'B' WHERE id = 2; INSERT INTO t VALUES (9, 'own')";
    private static final String ROWS = "SELECT * FROM t ORDER BY 1, 2";

    @OnEachEngine
    void aMirrorWritesOnlyTheRowsThatDifferAndLeavesEqualTablesAlone(Engine engine) {
        ScratchDatabase source = letters(engine).execute("CREATE TABLE same (id int); INSERT INTO same VALUES (1)");
        ScratchDatabase target = copy(source, engine).execute(DAMAGE);
        String epochs = "SELECT sum(epoch) FROM _millrace_state";
        long before = Long.parseLong(target.row(epochs));

        Result result = verify(source, target, "--repair").exits(0);

        shows(result, "{'equal':true,", "'repair':{'written':2,'deleted':1,'before':{'equal':false");
        assertThat(target.rows(ROWS)).containsExactly("1|a", "2|b", "3|c");
        assertThat(Long.parseLong(target.row(epochs))).isEqualTo(before + 1);
    }

    @OnEachEngine
    void neverMirrorsOverRowsThatAreNotTheFlowsUnlessTold(Engine engine) {
        ScratchDatabase source = letters(engine);
        ScratchDatabase target = letters(engine).execute(DAMAGE);

        assertThat(run("verify", source, target, "--repair")
                        .exits(2)
                        .says("this flow did not mirror")
                        .out())
                .contains("id=9");
        assertThat(target.rows(ROWS)).containsExactly("2|B", "3|c", "9|own");

        assertThat(run("verify", source, target, "--repair", "--mode", "mirror")
                        .exits(0)
                        .out())
                .contains("Repaired t: 2 rows written, 1 deleted.", ": 1 equal");
    }

    @OnEachEngine
    void eachTableIsRepairedInItsOwnModeAndOnlyAMirrorDeletes(Engine engine) {
        ScratchDatabase source = letters(engine).execute("CREATE TABLE u (id int); INSERT INTO u VALUES (1)");
        ScratchDatabase target = copy(source, engine, "--table", "t", "--mode", "merge");
        sync(source, target, "--table", "u").exits(0);
        target.execute(DAMAGE + "; INSERT INTO u VALUES (2)");

        verify(source, target, "--repair").exits(0);

        assertThat(target.rows(ROWS)).containsExactly("1|a", "2|b", "3|c", "9|own");
        assertThat(target.rows("SELECT * FROM u")).containsExactly("1");
    }

    @OnEachEngine
    void anAppendAddsWhatIsMissingAndChangesNothing(Engine engine) {
        ScratchDatabase source = letters(engine);
        ScratchDatabase target = copy(source, engine, "--mode", "append").execute(DAMAGE);

        verify(source, target, "--repair").exits(4).says("An append never changes a row");

        assertThat(target.rows(ROWS)).containsExactly("1|a", "2|B", "3|c", "9|own");
    }

    @OnEachEngine
    void anAppendWithoutAKeyAddsOnlyTheCopiesThatAreMissing(Engine engine) {
        ScratchDatabase source = database(engine)
                .execute(
                        "CREATE TABLE t (n int, v text); INSERT INTO t VALUES (1, 'a'), (1, 'a'), (1, 'a'), (2, ''), (3, 'c')");
        ScratchDatabase target = copy(source, engine, "--mode", "append")
                .execute("DELETE FROM t WHERE n < 3; INSERT INTO t VALUES (1, 'a'), (9, 'own')");

        shows(verify(source, target, "--repair").exits(0), "'written':3,'deleted':0");
        assertThat(equal(source, target, "--repair").out()).doesNotContain("repair");

        assertThat(target.rows(ROWS)).containsExactly("1|a", "1|a", "1|a", "2|", "3|c", "9|own");
    }

    @Test
    void aRepairDoesNotAddRowsThatArrivedSinceItCompared() {
        ScratchDatabase source =
                database(Engine.POSTGRES).execute("CREATE TABLE t AS SELECT generate_series(1, 3) AS n, 'v' AS v");
        ScratchDatabase target =
                copy(source, Engine.POSTGRES, "--mode", "append").execute("DELETE FROM t");
        Verification slow = new Verification(
                Flow.of(Side.of(source.endpoint()), Side.of(target.endpoint())),
                new Method(1, Method.ServerHashes.AUTO),
                Connectors.installed(),
                notice -> {});
        List<Verdict> stale = slow.compare();
        verify(source, target, "--repair").exits(0);

        assertThat(slow.repair(stale).failures()).isEmpty();

        assertThat(target.rows(ROWS)).containsExactly("1|v", "2|v", "3|v");
    }

    @OnEachEngine
    void rowsOfAFileThatWasAppendedComeBackAndNoLaterSyncDoublesThem(Engine engine) {
        file("1.csv", "n,v", "1,a", "2,b");
        String files = folder + "/*.csv";
        ScratchDatabase target =
                copy(files, engine, "--into", "t", "--mode", "append").execute("DELETE FROM t WHERE n = 1");
        file("2.csv", "n,v", "3,c");

        shows(verify(files, target, "--into", "t", "--repair").exits(0), "'written':2");
        sync(files, target, "--into", "t", "--mode", "append").counts(3, 0, 0, 3, 0);

        assertThat(target.rows(ROWS)).containsExactly("1|a", "2|b", "3|c");
    }

    @OnEachEngine
    void underAFilterRowsOutsideItStay(Engine engine) {
        ScratchDatabase source = letters(engine);
        ScratchDatabase target = copy(source, engine)
                .execute(DAMAGE + "; INSERT INTO t VALUES (0, 'gone'); UPDATE t SET name = 'C' WHERE id = 3");

        verify(source, target, "--where", "id < 3", "--repair").exits(0);

        assertThat(target.rows(ROWS)).containsExactly("1|a", "2|b", "3|C", "9|own");
    }

    @OnEachEngine
    void makesMissingTablesAndColumns(Engine engine) {
        ScratchDatabase source = letters(engine);
        ScratchDatabase target = copy(source, engine);
        source.execute("ALTER TABLE t ADD n int; UPDATE t SET n = id; CREATE TABLE u (id int)");

        verify(source, target, "--repair").exits(0);

        assertThat(target.rows(ROWS)).containsExactly("1|a|1", "2|b|2", "3|c|3");
        assertThat(target.tables()).containsExactly("t", "u");
    }

    @OnEachEngine
    void linkedTablesAreRepairedTogetherOrAlone(Engine engine) {
        String tables = """
                CREATE TABLE parent (id int PRIMARY KEY); INSERT INTO parent VALUES (1), (2);
                CREATE TABLE child (id int PRIMARY KEY, parent int, FOREIGN KEY (parent) REFERENCES parent (id) ON DELETE CASCADE);
                INSERT INTO child VALUES (1, 1), (2, 2)""";
        ScratchDatabase source = database(engine).execute(tables);
        ScratchDatabase target = database(engine).execute(tables + "; INSERT INTO parent VALUES (3)");
        verify(source, target, "--mode", "mirror", "--repair").exits(0);
        target.execute("DELETE FROM child WHERE id = 2; DELETE FROM parent WHERE id = 2");

        verify(source, target, "--mode", "append", "--repair").exits(0);

        assertThat(target.rows("SELECT * FROM parent p LEFT JOIN child c ON c.parent = p.id ORDER BY 1"))
                .containsExactly("1|1|1", "2|2|2");
    }

    @Test
    void theGuardAgainstMassDeletesHolds() {
        Path source = file("t.csv", "id", 500, Integer::toString);
        ScratchDatabase target = copy(source, Engine.SQLITE, "--key", "id");
        file("t.csv", "id", "1");

        verify(source, target, "--repair").exits(1).says("--allow-mass-delete");
        assertThat(target.row("SELECT count(*) FROM t")).isEqualTo("500");

        verify(source, target, "--repair", "--allow-mass-delete").exits(0);
    }

    @Test
    void repairsAFileAsAMirrorAndAsAnAppend() {
        ScratchDatabase source = letters(Engine.SQLITE);
        Path target = file("t.csv", "name,id", "B,2", "c,3");

        verify(source, target, "--mode", "append", "--repair").exits(0);
        assertThat(target).hasContent("name,id\nB,2\nc,3\na,1\nb,2\n");

        verify(source, target, "--mode", "mirror", "--key", "id", "--repair").exits(0);
        assertThat(target).hasContent("id,name\n1,a\n2,b\n3,c\n");
    }

    @Test
    void aRowThatIsRejectedStaysADifference() {
        Path source = file("t.csv", "id,name", "1,a", "two,b");
        ScratchDatabase target = database(Engine.POSTGRES).execute("CREATE TABLE t (id int PRIMARY KEY, name text)");

        shows(verify(source, target, "--repair").exits(4).says("1 row rejected and kept"), "'written':1");
    }
}
