package dev.millrace.app;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.testkit.scratch.ScratchDatabase;
import org.junit.jupiter.api.Test;

class DroppedColumnsTest extends CommandTest {
    private static final String ALL = "SELECT id, code, label, kind FROM items ORDER BY 1";

    private static ScratchDatabase source() {
        return ScratchDatabase.postgres().execute("""
        CREATE TABLE items (id int PRIMARY KEY, code varchar(9) NOT NULL, label varchar(20) NOT NULL, kind bigint NOT NULL DEFAULT 7);
        COMMENT ON COLUMN items.code IS 'once NOT NULL';
        CREATE TABLE parts (id int PRIMARY KEY, item int NOT NULL REFERENCES items);
        INSERT INTO items VALUES (1, 'a', 'a rather long label', 5000000000)""");
    }

    @OnEachEngine
    void whatTheSourceDropsStaysInTheTargetAndHoldsUpNoRow(Engine engine) {
        ScratchDatabase source = source();
        ScratchDatabase target = database(engine);
        sync(source, target).exits(0);
        source.execute("""
        ALTER TABLE items DROP code, DROP kind, ALTER label DROP NOT NULL; ALTER TABLE parts ALTER item DROP NOT NULL;
        INSERT INTO items VALUES (2, NULL); INSERT INTO parts VALUES (1, NULL)""");

        sync(source, target, "--schema-changes", "fail").exits(1).says("code of items would have to allow NULL");
        assertThat(run("sync", source, target, "--dry-run").exits(0).out()).contains("alter", "ALTER TABLE");
        sync(source, target)
                .counts(3, 2, 0, 1, 0)
                .says("code of items is to allow NULL, as its source is gone", "label of items");

        assertThat(target.rows(ALL)).containsExactly("1|a|a rather long label|5000000000", "2|<null>|<null>|7");
        assertThat(sync(source, target).counts(3, 0, 0, 3, 0).err()).isEmpty();
    }

    @OnEachEngine
    void aNarrowedColumnKeepsItsWidth(Engine engine) {
        ScratchDatabase source = source();
        ScratchDatabase target = database(engine);
        sync(source, target, "--mode", "merge").exits(0);
        source.execute(
                "DELETE FROM items; ALTER TABLE items ALTER label TYPE varchar(3), ALTER kind TYPE smallint; INSERT INTO items VALUES (2, 'b', 'c', 1)");

        assertThat(sync(source, target, "--mode", "merge").counts(1, 1, 0, 0, 0).err())
                .isEmpty();
        assertThat(target.rows(ALL)).containsExactly("1|a|a rather long label|5000000000", "2|b|c|1");
    }

    @Test
    void neitherAFileNorATableOfTheUsersOwnLosesANotNull() {
        ScratchDatabase source = source();
        ScratchDatabase target =
                database(Engine.SQLITE).execute("CREATE TABLE own (id int PRIMARY KEY, label text NOT NULL)");
        sync(source, target).exits(0);
        sync(file("items.csv", "id,code,label", "2,b,", "3,c,d"), target, "--mode", "merge")
                .counts(2, 1, 0, 0, 1);

        source.execute("CREATE TABLE own (id int PRIMARY KEY, label text); INSERT INTO own VALUES (1, NULL), (2, 'b')");
        sync(source, target, "--table", "own").counts(2, 1, 0, 0, 1);
    }

    @Test
    void aRelaxedColumnIsFollowedAmongChanges() {
        ScratchDatabase source = source();
        ScratchDatabase target = database(Engine.SQLITE);
        sync(source, target, "--changes", "triggers").exits(0);
        source.execute("ALTER TABLE items DROP code, ALTER label DROP NOT NULL; INSERT INTO items VALUES (2, NULL, 1)");

        sync(source, target, "--changes", "triggers").exits(0);
        assertThat(target.rows(ALL)).containsExactly("1|a|a rather long label|5000000000", "2|<null>|<null>|1");
    }
}
