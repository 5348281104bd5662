package dev.millrace.app;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.testkit.scratch.ScratchDatabase;
import java.util.List;
import org.junit.jupiter.api.Test;

class VerifyLargeTest extends ComparingTest {
    private static final String NUMBERED = """
            CREATE TABLE t AS SELECT id, 'row ' || id AS name, CASE WHEN id %% 2 = 0 THEN 'even' END AS note, id %% 97 AS a, -id AS b
            FROM generate_series(1, %d) id; ALTER TABLE t ADD PRIMARY KEY (id); ANALYZE t""";

    @Test
    void findsOneCharacterAnEmptyStringAndSwappedValuesAmongMillionsOfRows() {
        ScratchDatabase source = database(Engine.POSTGRES).execute(NUMBERED.formatted(2_000_000));
        ScratchDatabase target = copy(source, Engine.POSTGRES).execute("""
                UPDATE t SET name = 'Row 1234567' WHERE id = 1234567;
                UPDATE t SET note = '' WHERE id = 1999999;
                UPDATE t SET a = b, b = a WHERE id = 500;
                UPDATE t SET name = 'row ' || (1000001 - id) WHERE id IN (1, 1000000)""");

        assertFindsAll(verify(source, target, "--server-hashes", "never"));
        shows(assertFindsAll(verify(source, target, "--server-hashes", "always")), "'serverHashes':true");
        // A query has no key that it is known to keep to, so its rows are decoded, as they are between engines.
        assertFindsAll(verify(source, target, "--query", "TABLE t", "--into", "t"));
    }

    private static Result assertFindsAll(Result result) {
        shows(
                found("5 differing", result),
                "'source':2000000,'target':2000000",
                "'columns':{'name':3,'note':1,'a':1,'b':1}",
                "{'name':{'source':'row 1234567','target':'Row 1234567'}}",
                "{'note':{'source':null,'target':''}}");
        return result;
    }

    @Test
    void tablesSeveralTimesTheHeapAreComparedWhenEveryRowDiffersOrAllAreAlike() throws Exception {
        String table = """
                CREATE TABLE keyed AS SELECT id, repeat(md5(id::text), 10) || '%1$s' AS v FROM generate_series(1, 300000) id;
                ALTER TABLE keyed ADD PRIMARY KEY (id);
                CREATE TABLE alike AS SELECT repeat('x', 320) AS v FROM generate_series(1, 300000 + length('%1$s'))""";
        ScratchDatabase source = database(Engine.POSTGRES).execute(table.formatted("a"));
        ScratchDatabase target = database(Engine.POSTGRES).execute(table.formatted("bb"));

        try (Child child = Child.start(
                folder, List.of(), List.of("-Xmx48m"), "verify", source, target, "--json", "--threads", 2)) {
            found("1 extra, 300000 differing", child.finish());
        }

        assertThat(folder).isDirectoryNotContaining("glob:**/millrace-verify*");
    }
}
