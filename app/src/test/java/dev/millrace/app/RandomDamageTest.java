package dev.millrace.app;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.testkit.scratch.ScratchDatabase;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** Damages a copy at random, and checks what verify counts against what the databases' own drivers show. */
class RandomDamageTest extends ComparingTest {
    private static final long SEED = Long.getLong("seed", 1);
    private static final int ROWS = 2500;
    private static final List<String> VALUES =
            List.of("NULL", "''", "' '", "'a'", "'A'", "'a '", "'é'", "'e'", "'1'", "'01'");

    private final Random random = new Random(SEED);

    @OnEachEngine
    void countsWhatTheDriversShowAndRepairsIt(Engine from) {
        for (Engine to : Engine.values()) {
            ScratchDatabase source = database(from)
                    .execute(
                            "CREATE TABLE keyed (id int PRIMARY KEY, a varchar(9), b text); CREATE TABLE keyless (id int, a varchar(9), b text);"
                                    + insert("keyed", 0, ROWS)
                                    + "; INSERT INTO keyless SELECT id % 7, a, b FROM keyed");
            ScratchDatabase target = copy(source, to);
            damage(target, "keyed");
            damage(target, "keyless");
            long keysGone = surplus(source, target, "id FROM keyed");
            String keyed = keysGone + " missing, " + surplus(target, source, "id FROM keyed") + " extra, "
                    + (surplus(source, target, "* FROM keyed") - keysGone) + " differing";
            String keyless = surplus(source, target, "* FROM keyless") + " missing, "
                    + surplus(target, source, "* FROM keyless") + " extra";

            for (String where : List.of("never", "always")) {
                finds(keyed, source, target, "--table", "keyed", "--server-hashes", where);
                finds(keyless, source, target, "--table", "keyless", "--server-hashes", where);
            }

            verify(source, target, "--repair").exits(0);
            for (String rows : List.of("* FROM keyed", "* FROM keyless")) {
                assertThat(surplus(source, target, rows) + surplus(target, source, rows))
                        .isZero();
            }
        }
    }

    private void damage(ScratchDatabase target, String table) {
        int modulus = table.equals("keyed") ? 100 + random.nextInt(100) : 7;
        target.execute("UPDATE " + table + " SET a = " + value() + " WHERE id % " + modulus + " = 1; UPDATE " + table
                + " SET b = a WHERE id % " + modulus + " = 2; DELETE FROM " + table + " WHERE id % " + modulus
                + " = 3; " + insert(table, ROWS, 1 + random.nextInt(9)));
    }

    private String insert(String table, int first, int count) {
        return IntStream.range(first, first + count)
                .mapToObj(id -> "(" + id + ", " + value() + ", " + value() + ")")
                .collect(joining(", ", "INSERT INTO " + table + " VALUES ", ""));
    }

    private String value() {
        return VALUES.get(random.nextInt(VALUES.size()));
    }

    /** How many rows one database has that the other does not. */
    private static long surplus(ScratchDatabase one, ScratchDatabase other, String selection) {
        List<String> rows = new ArrayList<>(one.rows("SELECT " + selection));
        other.rows("SELECT " + selection).forEach(rows::remove);
        return rows.size();
    }
}
