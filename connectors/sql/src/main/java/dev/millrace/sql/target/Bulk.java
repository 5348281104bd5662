package dev.millrace.sql.target;

import dev.millrace.sdk.batch.Batch;
import dev.millrace.sdk.batch.Rows;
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

    Channel open(Session session);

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

        @Override
        void close();
    }
}
