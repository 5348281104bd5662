package dev.millrace.app;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.testkit.scratch.ScratchDatabase;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SoftDeletesTest extends CommandTest {
    private static final String ROWS =
            "SELECT \"id\", \"v\", CASE WHEN \"_millrace_deleted_at\" IS NULL THEN 'live' ELSE 'gone' END FROM \"t\" ORDER BY 1";

    @OnEachEngine
    void aMirrorMarksRowsOnceAndRevivesThem(Engine engine) {
        marksAndRevives(database(engine));
    }

    @ParameterizedTest
    @EnumSource
    void soDoesAJdbcTarget(Embedded kind) {
        marksAndRevives(kind.database());
    }

    private void marksAndRevives(ScratchDatabase target) {
        ScratchDatabase source = database(Engine.POSTGRES)
                .execute(
                        "CREATE TABLE t (id int PRIMARY KEY, v varchar(5)); INSERT INTO t VALUES (1, 'a'), (2, 'b'), (3, 'c')");
        sync(source, target).counts(3, 3, 0, 0, 0);

        source.execute("DELETE FROM t WHERE id > 1");
        sync(source, target, "--deletes", "soft").counts(1, 0, 2, 1, 0);
        sync(source, target, "--deletes", "soft").counts(1, 0, 0, 1, 0);
        assertThat(target.rows(ROWS)).containsExactly("1|a|live", "2|b|gone", "3|c|gone");

        source.execute("INSERT INTO t VALUES (2, 'b')");
        sync(source, target, "--deletes", "soft").counts(2, 1, 0, 1, 0);
        assertThat(target.rows(ROWS)).containsExactly("1|a|live", "2|b|live", "3|c|gone");

        source.execute("DELETE FROM t");
        sync(source, target, "--deletes", "soft", "--where", "id = 1").counts(0, 0, 1, 0, 0);
        assertThat(target.rows(ROWS)).containsExactly("1|a|gone", "2|b|live", "3|c|gone");
    }
}
