package dev.millrace.sql.target;

import dev.millrace.sdk.batch.Batch;
import dev.millrace.sdk.batch.Rows;
import dev.millrace.sdk.target.Load;
import dev.millrace.sql.jdbc.RefusedException;
import dev.millrace.sql.jdbc.Session;
import java.util.Optional;

/** A database's bulk protocol, set up for one table. */
public interface Bulk {
    /** Does the work that needs no connection. Several threads call it at once. */
    Rows encode(Batch batch);

    /** Names the format in which a source may supply the request's own columns undecoded. */
    default Optional<String> passThroughFormat() {
        return Optional.empty();
    }

    /** As {@link Load#readAhead}. */
    default long readAhead() {
        return Load.DEFAULT_READ_AHEAD;
    }

    /** Whether a channel may keep rows back until {@link Channel#commit}. */
    default boolean needsCommits() {
        return false;
    }

    Channel open(Session session);

    /** How many rows a channel is keeping back for its commit. */
    enum Backlog {
        SMALL,
        WORTH_COMMITTING,
        /** It can take no more. */
        FULL
    }

    /** Sends rows over one session. After a {@link RefusedException} it is ready to start again. */
    interface Channel extends AutoCloseable {
        /**
         * Sends rows, which may be refused now or only at {@link #finish}.
         *
         * @param passingThrough whether they came from a source rather than from {@link #encode}
         */
        void send(Rows rows, boolean passingThrough);

        /** Frees the session for other statements, and returns how many rows were written since it last was. */
        long finish();

        /**
         * Whether a row of this batch is likely enough to be refused that it is worth preparing for. A wrong "no" costs
         * only time, as the load starts again carefully, and then it must not be given.
         */
        default boolean mayRefuse(Batch batch) {
            return true;
        }

        default Backlog backlog() {
            return Backlog.SMALL;
        }

        /** Writes any rows that it has kept back, which only a key can refuse, and has the transaction committed. */
        default void commit(Runnable commit) {
            commit.run();
        }

        @Override
        void close();
    }
}
