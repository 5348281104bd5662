package dev.millrace.engine.feed.poll;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.engine.feed.outlet.Dock;
import dev.millrace.sdk.batch.ByteSink;
import dev.millrace.sdk.batch.Fields;
import dev.millrace.sdk.batch.RawRecord;
import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.error.UsageException;
import dev.millrace.sdk.feed.Feed;
import dev.millrace.sdk.feed.Outlet;
import dev.millrace.sdk.source.Queries;
import dev.millrace.sdk.state.Note;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Polls an outbox, whose keys may be used again. The rows that were delivered are noted in the same commit. The next query
 * finds them once more, and its own transaction deletes those that are still the same, so that no newer row is ever taken.
 */
final class DeletingPoller implements Feed {
    private static final String UNDELETED = "undeleted";
    private static final int FEWEST_ROWS = 200;
    private static final int MOST_ROWS = 50_000;
    private static final long MOST_BYTES = 8 << 20;
    // Long enough for a clock that counts seconds to move.
    private static final Duration TICK = Duration.ofMillis(1100);

    private final Poll poll;
    private final String delete;
    private final Optional<Watermark> watermark;
    private final MessageDigest sha = Note.newDigest();
    private @Nullable Map<String, ByteBuffer> undeleted;
    private int appetite = FEWEST_ROWS;

    private record Item(String key, ByteBuffer digest, List<byte @Nullable []> row) {}

    /** A query's rows that are still to be delivered, and whether there may be more after them. */
    private record Portion(Found found, List<Item> items, boolean cut) {}

    DeletingPoller(Poll poll, String delete) {
        this.poll = poll;
        this.delete = delete;
        watermark = poll.watermark();
    }

    @Override
    public void catchUp(Outlet outlet) {
        Dock dock = (Dock) outlet;
        watermark.ifPresent(mark -> mark.begin(dock.values()));

        Map<String, ByteBuffer> deleted = Map.of();
        for (boolean unfinished = !dock.isStopping(); ; ) {
            Map<String, ByteBuffer> delivered = undeleted(dock);
            Portion portion = sweep(delivered, dock);
            // Only a query with nothing to delete shows that the end has come, since it may have a LIMIT.
            if (portion.items().isEmpty() && delivered.isEmpty()) {
                watermark.ifPresent(mark -> mark.end(dock.values()));
                dock.commit(List.of());
                return;
            }
            if (!portion.items().isEmpty()) {
                // A statement that leaves its rows as they were would have them delivered without end.
                boolean repeats =
                        count(portion.items(), deleted, true) == portion.items().size();
                if (repeats || poll.breaksOff(dock) || (dock.isStopping() && !unfinished)) {
                    return;
                }
                int count = deliver(portion, dock);
                if (count == 0) {
                    return;
                }
                unfinished = count < portion.items().size() || portion.cut();
            }
            deleted = delivered;
        }
    }

    @Override
    public boolean revive(RawRecord record, Outlet outlet) {
        return Found.revive(record, poll.table(), poll.options(), (Dock) outlet);
    }

    @Override
    public void close() {}

    private int deliver(Portion portion, Dock dock) {
        Map<String, ByteBuffer> delivered = new HashMap<>();
        ByteSink note = new ByteSink(1024);
        for (Item item : portion.items()) {
            if (dock.wantsCommit() || poll.breaksOff(dock) || !portion.found().deliver(item.row(), dock)) {
                break;
            }
            delivered.put(item.key(), item.digest());
            Fields.put(item.key(), note);
            Fields.put(item.digest().array(), note);
            watermark.ifPresent(mark -> mark.passed(item.key(), portion.found().keyColumn()));
        }
        dock.commit(List.of(new Note(UNDELETED, UNDELETED, note.toArray())));
        undeleted = delivered;
        appetite = Math.max(
                FEWEST_ROWS,
                Math.min(MOST_ROWS, (delivered.size() == portion.items().size() ? 8 : 2) * delivered.size()));
        return delivered.size();
    }

    /** Deletes the rows that were delivered and have not changed since, and reads the next. */
    private Portion sweep(Map<String, ByteBuffer> delivered, Dock dock) {
        List<Queries.Parameter> keys = new ArrayList<>();
        Portion portion;
        try (Queries.Transaction work = poll.queries().begin(!delivered.isEmpty())) {
            portion = read(work, delivered, keys, dock);
            if (!keys.isEmpty() && !work.executeEach(delete, keys)) {
                throw new MillraceException(
                        "The delete-query changed no row, so rows would be delivered again and again. Have it find them by "
                                + portion.found().keyColumn().name() + ".");
            }
            work.commit();
        }
        if (keys.isEmpty() && !delivered.isEmpty() && count(portion.items(), delivered, false) > 0) {
            requireSteady(portion, dock);
        }
        if (!delivered.isEmpty()) {
            dock.notes().write(List.of(Note.removal(UNDELETED, UNDELETED)));
            undeleted = Map.of();
        }
        return portion;
    }

    private Portion read(
            Queries.Transaction work, Map<String, ByteBuffer> delivered, List<Queries.Parameter> same, Dock dock) {
        int most = delivered.size() + appetite;
        Queries.Result result = work.query(poll.query(), poll.parameters().bind(dock.values()), most);
        Found found = new Found(poll.table(), result.columns(), poll.options(), false);
        List<Item> items = new ArrayList<>();
        Set<String> keys = new HashSet<>();
        long bytes = 0;
        for (List<byte @Nullable []> row = result.next();
                row != null && (bytes < MOST_BYTES || same.size() < delivered.size());
                row = result.next()) {
            Item item = new Item(found.key(row), digest(row), row);
            if (!keys.add(item.key())) {
                throw new UsageException(
                        "Two rows of the query have " + found.keyColumn().name() + " " + item.key()
                                + ", and the delete-query would take both for one. Name a key-field that is unique.");
            }
            if (item.digest().equals(delivered.get(item.key()))) {
                same.add(Parameters.of(
                                item.key().getBytes(UTF_8), found.keyColumn().type())
                        .orElse(new Queries.Parameter(item.key())));
            } else if (bytes < MOST_BYTES) {
                items.add(item);
                bytes += Found.size(row);
            }
        }
        return new Portion(found, items, keys.size() == most || bytes >= MOST_BYTES);
    }

    /** No row was found as it was delivered. They may all be new, or else the query never gives the same twice. */
    private void requireSteady(Portion first, Dock dock) {
        Map<String, ByteBuffer> before = first.items().stream().collect(Collectors.toMap(Item::key, Item::digest));
        List<Queries.Parameter> same = new ArrayList<>();
        LockSupport.parkNanos(TICK.toNanos());
        try (Queries.Transaction work = poll.queries().begin(false)) {
            if (count(read(work, before, same, dock).items(), before, false) > 0 && same.isEmpty()) {
                throw new MillraceException(
                        "The query gives other values each time, so a row that was delivered cannot be told from a newer one"
                                + " with its key. Leave out what changes, such as now().");
            }
        }
    }

    /** How many of some rows have a key among others, with the same values or with others. */
    private static long count(List<Item> items, Map<String, ByteBuffer> others, boolean same) {
        return items.stream()
                .filter(item -> others.containsKey(item.key()) && item.digest().equals(others.get(item.key())) == same)
                .count();
    }

    private Map<String, ByteBuffer> undeleted(Dock dock) {
        if (undeleted == null) {
            undeleted = new HashMap<>();
            for (ByteBuffer in = ByteBuffer.wrap(
                            dock.notes().get(UNDELETED, UNDELETED).orElse(new byte[0]));
                    in.hasRemaining(); ) {
                undeleted.put(Fields.text(in), ByteBuffer.wrap(Fields.bytes(in)));
            }
        }
        return undeleted;
    }

    private ByteBuffer digest(List<byte @Nullable []> row) {
        return ByteBuffer.wrap(Arrays.copyOf(sha.digest(Fields.join(row)), 16));
    }
}
