package dev.millrace.bench.contest;

import java.io.IOException;
import java.sql.SQLException;

/** A destination made of two steps. */
public record Steps(Step before, Step after) implements Destination {
    /** Work that is not timed. */
    public interface Step {
        void run() throws IOException, SQLException;
    }

    @Override
    public void reset() throws IOException, SQLException {
        before.run();
    }

    @Override
    public void verify() throws IOException, SQLException {
        after.run();
    }
}
