package dev.millrace.engine.feed.poll;

import dev.millrace.engine.feed.outlet.Dock;
import dev.millrace.engine.feed.outlet.Journal;
import dev.millrace.engine.move.Control;
import dev.millrace.sdk.connector.Options;
import dev.millrace.sdk.error.UsageException;
import dev.millrace.sdk.feed.Feed;
import dev.millrace.sdk.message.Values;
import dev.millrace.sdk.source.Queries;
import dev.millrace.sdk.state.Note;
import java.util.Locale;
import java.util.Optional;

/**
 * A query that is repeated.
 *
 * @param source what identifies its endpoint
 * @param table the name that its rows go by
 */
public record Poll(
        Queries queries,
        String source,
        String table,
        String query,
        Parameters parameters,
        Options options,
        Control stop) {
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

    /** Keys that were delivered from other rows say nothing of these. */
    void requireSameTerms(Values values) {
        String terms = Note.nameFor(String.join(
                "\0",
                source,
                table,
                query.strip().replaceAll("\\s+", " "),
                options.text(PollOptions.KEY_FIELD).orElseThrow().toLowerCase(Locale.ROOT)));
        if (values.init(Journal.TERMS, terms).filter(old -> !old.equals(terms)).isPresent()) {
            throw new UsageException(
                    "This flow remembers keys from another source, query, key-field or table. Say what you want:"
                            + "\n  --name NAME                           for a poller of its own"
                            + "\n  --full-refresh                        to deliver every row again"
                            + "\n  millrace state reset --value %Terms   to go on with the keys that were delivered");
        }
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
