package dev.millrace.sdk.feed;

import dev.millrace.sdk.batch.RawRecord;
import dev.millrace.sdk.change.ChangeSink;
import dev.millrace.sdk.message.Message;
import dev.millrace.sdk.message.Receipt;
import dev.millrace.sdk.schema.Table;
import dev.millrace.sdk.state.Note;
import dev.millrace.sdk.state.Notes;
import dev.millrace.sdk.target.OutOfStepException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Where a {@link Feed}'s records go: to tables, or to a subscriber. For one thread. */
public interface Outlet {
    /** The kind of notes that {@code --full-refresh} removes: where the feed is. */
    String POSITION = "position";

    /** The same for the ids that it has delivered. */
    String SEEN = "seen";

    Notes notes();

    /** Whether records are to be given to {@link #hand}, and not to {@link #table}. */
    boolean takesMessages();

    /**
     * Has the subscriber take a message, with all its retries.
     *
     * @param meanwhile is told when the first try has failed
     * @return empty if the outlet began to stop first, so that the message is still to be delivered
     */
    Optional<Verdict> hand(Message message, Consumer<Receipt> meanwhile);

    /**
     * What a handler has made of a record.
     *
     * @param failure why it is to be buried; null if it was taken
     * @param receipt what to tell its sender
     */
    record Verdict(@Nullable String failure, Receipt receipt) {}

    /** Whether rows of this shape can join those that await a commit. */
    boolean fits(Table shape);

    /** Takes rows that fit, until the next commit. A column whose type is not declared is given as text. */
    ChangeSink.TableSink table(Table shape);

    /** Keeps a record as a dead letter, with the next commit. */
    void bury(RawRecord record, String reason);

    /** Tells of a delete that is being given, so that no older dead letter brings its row back. The name is one row's alone. */
    void noteDelete(Supplier<String> row);

    /** Whether a dead letter is being revived, and this row of its has been deleted since. */
    boolean isDeletedSince(Supplier<String> row);

    /** Counts a record that has been delivered before. */
    void skip();

    /** Whether so much has been given, or for so long, that it is time to commit. */
    boolean wantsCommit();

    /**
     * Commits what has been given together with some notes.
     *
     * @throws OutOfStepException if a row lacks values that the target lacks too. All of it is forgotten, and the feed may go on.
     */
    void commit(List<Note> notes);

    /** Whether the feed should commit what it has given, and return. */
    boolean isStopping();

    /** Waits, unless it is stopping. */
    void pause(Duration time);
}
