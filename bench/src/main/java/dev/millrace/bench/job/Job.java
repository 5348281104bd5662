package dev.millrace.bench.job;

import dev.millrace.bench.contest.Contest;
import dev.millrace.bench.data.Dataset;
import java.io.IOException;
import java.sql.SQLException;

/** A task that several tools can do. */
public interface Job {
    /** Prepares the source, which must stay usable when this is called again with another dataset. */
    Contest contest(Dataset dataset) throws IOException, SQLException;
}
