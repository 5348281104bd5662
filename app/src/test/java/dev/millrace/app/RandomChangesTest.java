package dev.millrace.app;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.testkit.scratch.ScratchDatabase;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Changes linked tables at random, from a seed, and checks that each mirror leaves the target equal to them. */
class RandomChangesTest extends CommandTest {
    private static final long SEED = Long.getLong("seed", 20270101);
    private static final int ROUNDS = 4 * Integer.getInteger("rounds", 3);
    private static final String TABLES = """
            CREATE TABLE team (id int PRIMARY KEY, name text, parent int REFERENCES team (id));
            CREATE TABLE member (team int REFERENCES team (id) ON DELETE CASCADE, seat int, note text, PRIMARY KEY (team, seat));
            CREATE TABLE visit (team int REFERENCES team (id) ON DELETE SET NULL, note text);
            """;
    // Each question mark becomes a small number. A change that breaks a constraint is passed over.
    private static final List<String> CHANGES = List.of(
            "INSERT INTO team VALUES (?, 'team ?', NULL)",
            "INSERT INTO team VALUES (?, NULL, ?)",
            "UPDATE team SET parent = ? WHERE id = ?",
            "UPDATE team SET id = ? WHERE id = ?",
            "DELETE FROM team WHERE id = ?",
            "INSERT INTO member VALUES (?, ?, '')",
            "UPDATE member SET team = ?, note = nullif('?', '1') WHERE seat = ?",
            "INSERT INTO visit SELECT id, 'x' FROM team WHERE id < ?",
            "UPDATE visit SET team = ? WHERE team = ?",
            "DELETE FROM visit WHERE coalesce(team, 0) = ?");

    @OnEachEngine
    void aMirrorFollowsAnyChangesToLinkedTables(Engine engine) {
        Random random = new Random(SEED);
        ScratchDatabase source = ScratchDatabase.postgres().execute(TABLES);
        ScratchDatabase target = database(engine).execute(TABLES);
        long deleted = 0;
        for (int round = 0; round < ROUNDS; round++) {
            source.execute(Stream.generate(() -> CHANGES.get(random.nextInt(CHANGES.size())))
                    .limit(60)
                    .map(change -> Pattern.compile("\\?")
                            .matcher(change)
                            .replaceAll(mark -> Integer.toString(random.nextInt(12))))
                    .map(change ->
                            "BEGIN " + change + "; EXCEPTION WHEN integrity_constraint_violation THEN NULL; END;")
                    .collect(joining(" ", "DO $$ BEGIN ", " END $$")));
            deleted += sync(source, target).exits(0).total("deleted");
            for (String table : List.of("team", "member", "visit")) {
                assertThat(target.rows("SELECT * FROM " + table))
                        .as("%s, seed %d, round %d", table, SEED, round)
                        .containsExactlyInAnyOrderElementsOf(source.rows("SELECT * FROM " + table));
            }
        }
        assertThat(deleted).isPositive();
    }
}
