package dev.millrace.sql.mysql.binlog;

import dev.millrace.sdk.schema.TableName;
import dev.millrace.sql.mysql.binlog.event.Dump;
import dev.millrace.sql.mysql.binlog.event.Event;
import dev.millrace.sql.mysql.binlog.event.Place;
import dev.millrace.sql.mysql.binlog.event.TableMap;
import dev.millrace.sql.mysql.binlog.statement.Effect;
import dev.millrace.sql.mysql.binlog.statement.Statements;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** XA transactions, whose rows are logged when they are prepared, and count only if a later event commits them. For one thread. */
final class Prepared {
    private static final int MOST_BYTES = 16 << 20;
    private static final int EVENT_OVERHEAD = 64;

    private final Origin origin;
    private final Statements statements;
    private final Map<String, Held> waiting = new HashMap<>();
    private @Nullable Held current;
    private String id = "";
    private long bytes;
    // What lies before this place has not been looked at.
    private @Nullable Place unread;

    /** One transaction. */
    static final class Held {
        private final List<Event> events = new ArrayList<>();
        private final Set<TableName> tables = new HashSet<>();
        private long bytes;
        private boolean whole = true;
        private boolean hasStatements;

        /** Its events, unless they were too many to hold. */
        Optional<List<Event>> events() {
            return whole ? Optional.of(events) : Optional.empty();
        }

        /** The tables that it wrote, unless it has statements, which could write any. */
        Optional<Set<TableName>> tables() {
            return hasStatements ? Optional.empty() : Optional.of(tables);
        }
    }

    Prepared(Origin origin, Statements statements, Place start) {
        this.origin = origin;
        this.statements = statements;
        unread = start;
    }

    boolean isCollecting() {
        return current != null;
    }

    /** Takes every event with its effects, and says whether it is part of a transaction that is being prepared. */
    boolean holds(Event event, List<Effect> effects) {
        Effect.Control control = !effects.isEmpty() && effects.get(0) instanceof Effect.Control first ? first : null;
        if (event.beginsXa() || (control != null && control.step() == Effect.Step.XA_START)) {
            release(current);
            current = new Held();
            return true;
        }
        Held held = current;
        if (held == null) {
            return false;
        }
        if (event.kind() == Event.Kind.XA_PREPARE) {
            release(waiting.put(id, held));
            current = null;
            return false;
        }
        if (event.kind() == Event.Kind.FORMAT || event.kind() == Event.Kind.GTID) {
            // A crash cut it short.
            release(held);
            current = null;
            return false;
        }
        if (control != null && control.step() == Effect.Step.XA_END) {
            id = control.name();
        } else if (event.hasRows() || event.kind() == Event.Kind.TABLE_MAP || event.kind() == Event.Kind.QUERY) {
            held.hasStatements |= control == null && !effects.isEmpty();
            keep(held, event);
        }
        return true;
    }

    /** The id of the transaction that was prepared last. */
    String lastId() {
        return id;
    }

    void rollBack(String transaction) {
        release(waiting.remove(transaction));
    }

    /** Gives up a transaction, which may have been prepared before the reading began, unless the log no longer has it. */
    Optional<Held> commit(String transaction) {
        while (!waiting.containsKey(transaction) && unread != null) {
            lookBack(unread);
        }
        Held held = waiting.remove(transaction);
        release(held);
        return Optional.ofNullable(held);
    }

    /** Finds those that one more file leaves prepared. */
    private void lookBack(Place end) {
        Place start = Place.startOf(end.file());
        Prepared earlier = new Prepared(origin, statements, start);
        earlier.bytes = bytes;
        try (Dump dump = Dump.open(origin.dumps(), start, false)) {
            while (dump.position().place().compareTo(end) < 0) {
                Event event = dump.next();
                List<Effect> effects = event.kind() == Event.Kind.QUERY ? statements.effects(event) : List.of();
                if (!earlier.holds(event, effects)) {
                    earlier.forgetEnded(event, effects);
                }
            }
        }
        earlier.waiting.forEach(
                (transaction, held) -> bytes += waiting.putIfAbsent(transaction, held) == null ? held.bytes : 0);
        unread = origin.files().stream()
                .map(file -> new Place(file.name(), file.size()))
                .filter(fileEnd -> fileEnd.compareTo(start) < 0)
                .max(Comparator.naturalOrder())
                .orElse(null);
    }

    private void forgetEnded(Event event, List<Effect> effects) {
        if (event.kind() == Event.Kind.XA_PREPARE && event.commitsXa()) {
            rollBack(id);
        }
        for (Effect effect : effects) {
            if (effect instanceof Effect.Control control
                    && (control.step() == Effect.Step.XA_COMMIT || control.step() == Effect.Step.XA_ROLLBACK)) {
                rollBack(control.name());
            }
        }
    }

    private void keep(Held held, Event event) {
        if (event.kind() == Event.Kind.TABLE_MAP) {
            held.tables.add(new TableMap(event).name());
        }
        int size = event.length() + EVENT_OVERHEAD;
        if (held.whole && bytes + size <= MOST_BYTES) {
            held.events.add(event.copy());
            held.bytes += size;
            bytes += size;
        } else {
            release(held);
            held.events.clear();
            held.whole = false;
        }
    }

    private void release(@Nullable Held held) {
        if (held != null) {
            bytes -= held.bytes;
            held.bytes = 0;
        }
    }
}
