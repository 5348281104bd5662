package dev.millrace.sdk.change;

import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.source.SchemaChangedException;
import dev.millrace.sdk.source.Source;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One flow's hold on a source's changes. Opening it changes nothing.
 *
 * <p>A run calls {@link #prepare}, and compares each table's {@link #shapes shape} with the one that it was loaded
 * with. Tables that are new or have another are {@link #forget forgotten}, {@link #freeze frozen} and loaded from an
 * ordinary {@link Source}. Then it {@link #read reads}, and {@link #acknowledge acknowledges} what the target has
 * committed. After any change of tables or shapes it starts over with a new capture. No source is open during a call,
 * except as {@code freeze} says.
 *
 * <p>A position is at most 200 characters of readable text that start with their format's version.
 */
public interface Capture extends AutoCloseable {

    /** Sentences on what stands in the way, such as a server setting or a privilege, each with its exact remedy. */
    List<String> problems(List<Tracked> tables);

    /**
     * Sets the source up to capture just these tables, and repairs what has gone missing. It can be repeated, and is
     * quick when there is nothing to do.
     *
     * @param position where the target is; null to start afresh, and discard whatever was kept for the flow
     * @return the position to read from, which is the given one if there was one
     * @throws LostPositionException if the changes since that position cannot all be had
     */
    String prepare(List<Tracked> tables, @Nullable String position);

    /**
     * For each of these tables that exists, at most 150 characters that differ once its columns have changed, or its rows
     * have changed unseen, or its capture has been interrupted. A table that is not prepared has one too. It is asked
     * about once a second, also while another thread reads.
     */
    Map<TableName, String> shapes(List<TableName> tables);

    /**
     * A quick check before each commit, for a source whose changes do not show that a transaction has also rewritten a
     * table. It says whether {@link #shapes} may differ from when it was last asked this. Another thread may be reading.
     */
    default boolean mayHaveNewShapes() {
        return false;
    }

    /**
     * Says whether changes alone can keep a table right although it has had another shape, which spares it a load.
     *
     * @return the text of the value that older rows have in each column that was added with one; empty if they cannot
     */
    default Optional<Map<String, String>> carryOn(Tracked table, String earlierShape) {
        return Optional.empty();
    }

    /**
     * Whether {@link #read} matches values to columns by the names that they had at the time, so that it can give a
     * table's changes from under any earlier shape. For those that do not fit, it asks for a reload and goes on.
     */
    default boolean readsOlderShapes() {
        return false;
    }

    /** Says that these tables are about to be loaded whole, so that their changes so far are of no use. */
    default void forget(List<Tracked> tables) {}

    /**
     * Makes a source take its snapshot now, and returns the position that has exactly the snapshot's transactions
     * before it. It is empty where a change may be applied twice without harm, so that no such position is needed.
     *
     * @param source opened by the same connector, with its tables described and none scanned
     */
    default Optional<String> freeze(Source source) {
        return Optional.empty();
    }

    /**
     * Gives the sink every change to these tables after a position. Changes to other prepared tables are passed over.
     * Returning means that the goal was reached and marked, so any failure must be thrown.
     *
     * @throws SchemaChangedException before giving a change that is newer than a change of its table's shape
     * @throws LostPositionException if a change is missing
     */
    void read(List<Tracked> tables, String position, Goal goal, ChangeSink sink);

    /**
     * Lets the source release what lies before a marked or frozen position, which the target has committed. Another
     * thread may be reading. It covers all earlier positions, and may be repeated or never come.
     */
    void acknowledge(String position);

    /** Looks at what lies after a position, and throws {@link LostPositionException} if the flow cannot go on. */
    Backlog backlog(String position);

    /** Removes all that {@link #prepare} made for this flow, and returns a phrase for each thing: "slot x". */
    List<String> teardown();

    /** Makes calls that are blocked in other threads fail soon. Only {@link #close} follows. */
    void cancel();

    @Override
    void close();
}
