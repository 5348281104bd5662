package dev.millrace.app;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.testkit.scratch.ScratchDatabase;
import java.util.List;
import java.util.stream.Stream;

/** The base of the tests of {@code verify}. */
abstract class ComparingTest extends CommandTest {
    private static final List<String> FLAWS = List.of("missing", "extra", "differing", "duplicate", "rejected");

    static Result verify(Object... arguments) {
        return run(Stream.concat(Stream.of("verify", "--json"), Stream.of(arguments))
                .toArray());
    }

    static Result equal(Object... arguments) {
        return finds("", arguments);
    }

    /** Verifies, and checks the status and the counts, which are written as in {@code "2 missing, 1 extra"}. */
    static Result finds(String flaws, Object... arguments) {
        return found(flaws, verify(arguments));
    }

    static Result found(String flaws, Result result) {
        result.exits(flaws.isEmpty() ? 0 : 4);
        String counted = FLAWS.stream()
                .filter(flaw -> result.total(flaw) > 0)
                .map(flaw -> result.total(flaw) + " " + flaw)
                .collect(joining(", "));
        assertThat(counted).as(result.out()).isEqualTo(flaws);
        return result;
    }

    /** Checks for parts of the JSON, which are written with apostrophes for quotes. */
    static void shows(Result result, String... parts) {
        assertThat(result.out())
                .contains(Stream.of(parts).map(part -> part.replace('\'', '"')).toList());
    }

    /** A database with the table {@code t (id, name)}, in which 1, 2 and 3 are a, b and c. */
    ScratchDatabase letters(Engine engine) {
        return database(engine)
                .execute(
                        "CREATE TABLE t (id int PRIMARY KEY, name varchar(20)); INSERT INTO t VALUES (1, 'a'), (2, 'b'), (3, 'c')");
    }

    /** A new database into which a source has been synced. */
    ScratchDatabase copy(Object source, Engine engine, Object... flags) {
        ScratchDatabase target = database(engine);
        sync(Stream.concat(Stream.of(source, target), Stream.of(flags)).toArray())
                .exits(0);
        return target;
    }
}
