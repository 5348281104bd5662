package dev.millrace.app;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.testkit.scratch.ScratchDatabase;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A user's connector can do all that a built-in one can. */
class OwnConnectorTest extends CommandTest {
    private static final String NOTES = "SELECT id, text FROM notes ORDER BY 1";

    private final String book = "notebook:" + UUID.randomUUID();

    private void call(String... words) {
        run(Stream.concat(Stream.of("connector", "call", book), Stream.of(words))
                        .toArray())
                .exits(0);
    }

    private ScratchDatabase start() {
        call("write", "id=1", "value=one");
        call("write", "id=2", "value=a=b");
        return database(Engine.SQLITE);
    }

    @Test
    void itIsListedTestedDescribedAndCalled() {
        assertThat(run("connector", "list").exits(0).out()).containsPattern("notebook:NAME +write, erase, connections");
        run("connector", "test", book).exits(1).says("Write a note first");
        start();

        assertThat(run("connector", "test", book).exits(0).out()).startsWith("Connected to notebook:");
        assertThat(run("connector", "describe", book).exits(0).out())
                .containsPattern("id +int64 .*key")
                .contains("version");
        assertThat(run("connector", "call", book, "connections", "--json")
                        .exits(0)
                        .out())
                .contains("[[\"0\"]]");
        run("connector", "call", book, "erase", "id=two").exits(2).says("id", "whole number");
        run("connector", "call", book, "erase", "id=2", "di=2").exits(2).says("Unknown option di");
        sync(file("notes.csv", "id", "1"), book).exits(2).says("can only be read");
        sync(book, database(Engine.SQLITE), "--changes", "log").exits(2).says("not available");
    }

    @Test
    void itsCursorGivesOnlyWhatHasChanged() {
        ScratchDatabase target = start();
        call("write", "id=3", "value=three");
        sync(book, target, "--cursor", "version").counts(3, 3, 0, 0, 0);
        call("write", "id=4", "value=four");
        call("erase", "id=1");

        // The row at the position is read again, and no earlier one.
        sync(book, target, "--cursor", "version").counts(2, 1, 1, 1, 0);
        assertThat(target.rows(NOTES)).containsExactly("2|a=b", "3|three", "4|four");
    }

    @Test
    void itsHistoryIsFollowedShownMovedAndTornDown() {
        ScratchDatabase target = start();
        sync(book, target, "--changes", "triggers").counts(2, 2, 0, 0, 0);
        call("write", "id=2", "value=two");
        call("erase", "id=1");
        assertThat(run("status", target, "--source", book).exits(0).out()).contains("2 edits");
        sync(book, target, "--changes", "triggers").counts(2, 1, 1, 0, 0);

        call("write", "id=3", "value=passed over");
        call("write", "id=4", "value=four");
        run("state", "set", target, "1;5").exits(2).says("--source " + book);
        run("state", "set", target, "1;1", "--source", book).exits(2).says("stays as it was", "no history from 1;1");
        run("state", "set", target, "1;5", "--source", book).exits(0);
        sync(book, target, "--changes", "triggers").counts(1, 1, 0, 0, 0);
        assertThat(target.rows(NOTES)).containsExactly("2|two", "4|four");

        assertThat(run("teardown", book, target).exits(0).out()).contains("Removed the notebook's history.");
        sync(book, target, "--changes", "triggers").counts(3, 1, 0, 2, 0);
    }

    @Test
    void itsMetadataIsRefreshedOnRequestAndWhenItsShapeChanges() {
        ScratchDatabase target = start();
        sync(book, target, "--changes", "triggers").exits(0);
        call("write", "id=1", "field=colour", "value=red");
        assertThat(run("browse", book, "notes").out()).doesNotContain("colour");

        assertThat(run("connector", "refresh", book).exits(0).out()).startsWith("Dropped");
        assertThat(run("browse", book, "notes").out()).contains("colour");

        call("write", "id=1", "field=size", "value=big");
        sync(book, target, "--changes", "triggers").exits(0);
        assertThat(target.rows("SELECT colour, size FROM notes WHERE id = 1")).containsExactly("red|big");

        call("write", "id=1", "field=weight", "value=low");
        ScratchDatabase other = database(Engine.SQLITE);
        sync(book, other, "--full-refresh").exits(0);
        assertThat(other.rows("SELECT weight FROM notes WHERE id = 1")).containsExactly("low");
    }
}
