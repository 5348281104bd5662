package dev.millrace.bench.contest;

import java.io.IOException;
import java.sql.SQLException;

/** What a tool writes to. Nothing here is timed, and a failed check throws {@link BenchmarkException}. */
public interface Destination {
    /** Restores the state before a run, with no writes left pending. */
    void reset() throws IOException, SQLException;

    /** Checks what a run left. */
    void verify() throws IOException, SQLException;

    /** Runs the command once more, if needed to check what leaves no trace in the result. */
    default void audit(Command command) throws IOException, SQLException {}
}
