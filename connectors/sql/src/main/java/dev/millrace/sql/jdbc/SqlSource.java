package dev.millrace.sql.jdbc;

import dev.millrace.sdk.error.UsageException;
import dev.millrace.sdk.source.Source;
import java.util.List;
import java.util.Set;

/** A source that reads through a pool of sessions, which it owns. */
public abstract class SqlSource implements Source {
    protected final Sessions sessions;

    protected SqlSource(Sessions sessions) {
        this.sessions = sessions;
    }

    /** Refuses a query's result whose columns could not be told apart. */
    public static void requireDistinct(List<String> columns) {
        if (Set.copyOf(columns).size() < columns.size()) {
            throw new UsageException("The query has two columns with one name. Give each its own with AS.");
        }
    }

    @Override
    public boolean isDistant() {
        return sessions.isDistant();
    }

    @Override
    public void cancel() {
        sessions.interrupt();
    }

    @Override
    public void close() {
        sessions.close();
    }
}
