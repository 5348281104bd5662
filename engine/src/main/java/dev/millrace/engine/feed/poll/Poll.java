package dev.millrace.engine.feed.poll;

import dev.millrace.engine.feed.outlet.Dock;
import dev.millrace.engine.move.Control;
import dev.millrace.sdk.connector.Options;
import dev.millrace.sdk.error.UsageException;
import dev.millrace.sdk.feed.Feed;
import dev.millrace.sdk.source.Queries;
import java.util.Optional;

/**
 * A query that is repeated.
 *
 * @param table the name that its rows go by
 */
public record Poll(Queries queries, String table, String query, Parameters parameters, Options options, Control stop) {
    /** Checks the statements against the source, and returns the feed. */
    public Feed open() {
        int marks = queries.parameters(query);
        if (marks != parameters.size()) {
            throw new UsageException("The query has " + marks + " ? for " + parameters.size()
                    + " parameters. Give it one for each, with the option parameters.");
        }
        String delete = options.text(PollOptions.DELETE_QUERY).orElse(null);
        if (delete != null && queries.parameters(delete) != 1) {
            throw new UsageException("The delete-query must have exactly one ?, for the row's key.");
        }
        return delete == null ? new KeepingPoller(this) : new DeletingPoller(this, delete);
    }

    /** Empty if the query does not ask for {@code %LastKey}. */
    Optional<Watermark> watermark() {
        return parameters.useLastKey()
                ? Optional.of(new Watermark(queries, options.duration(PollOptions.SETTLE), stop))
                : Optional.empty();
    }

    /** Whether to leave a result's other rows for another run. */
    boolean breaksOff(Dock dock) {
        return dock.isStopping()
                && !(stop.isCancelled()
                        && options.flag(PollOptions.FINISH_RESULT_SET).orElseThrow());
    }
}
