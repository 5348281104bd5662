package dev.millrace.sql.postgres.log;

import static java.util.Objects.requireNonNull;

import dev.millrace.sdk.change.Backlog;
import dev.millrace.sdk.change.Capture;
import dev.millrace.sdk.change.ChangeSink;
import dev.millrace.sdk.change.Goal;
import dev.millrace.sdk.change.LostPositionException;
import dev.millrace.sdk.change.Tracked;
import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.schema.Kind;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.source.Source;
import dev.millrace.sql.jdbc.Session;
import dev.millrace.sql.jdbc.Sessions;
import dev.millrace.sql.postgres.catalog.TableShape;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A flow's publication and slot, which share a name. */
public final class LogCapture implements Capture {

    private static final int FIRST_WITH_BINARY = 140_000;

    private final Sessions sessions;
    private final Sessions replication;
    private final String name;
    private final Slot slot;
    private final Consumer<String> notices;
    private final Function<Source, Borrower> borrowers;
    private final Map<TableName, TableShape> planned = new ConcurrentHashMap<>();
    private final AtomicLong acknowledged = new AtomicLong();
    private volatile boolean cancelled;
    private String versions = "";
    private @Nullable WalStream stream;

    /**
     * A source that is to read from a slot's snapshot.
     *
     * @param lockHolder the server process that holds its locks
     */
    public record Borrower(long lockHolder, Consumer<String> adopt) {}

    public LogCapture(
            Sessions sessions,
            Sessions replication,
            String name,
            Consumer<String> notices,
            Function<Source, Borrower> borrowers) {
        this.sessions = sessions;
        this.replication = replication;
        this.name = name;
        this.borrowers = borrowers;
        this.notices = notices;
        slot = new Slot(sessions, replication, name, notices);
    }

    @Override
    public List<String> problems(List<Tracked> tables) {
        return sessions.with(session -> new Requirements(session, name).problems(tables));
    }

    /** The publication comes first, since the log is decoded with the catalogue as it was at the time. */
    @Override
    public String prepare(List<Tracked> tables, @Nullable String position) {
        if (position == null) {
            slot.drop();
        } else {
            require(position);
            slot.release();
        }
        try (Session session = sessions.open()) {
            new Publication(session, name)
                    .repairs(tables.stream().map(Tracked::name).toList())
                    .forEach(session::execute);
        }
        return position == null
                ? LogPosition.at(slot.state().history(), slot.create()).toString()
                : position;
    }

    @Override
    public Map<TableName, String> shapes(List<TableName> tables) {
        try (Session session = sessions.open()) {
            Map<TableName, String> members = new Publication(session, name).members();
            Map<TableName, String> shapes = new HashMap<>();
            TableShape.of(session, tables).forEach((table, shape) -> {
                planned.putIfAbsent(table, shape);
                shapes.put(table, members.getOrDefault(table, "") + "/" + shape);
            });
            return shapes;
        }
    }

    @Override
    public boolean mayHaveNewShapes() {
        Object parts = planned.values().stream()
                .flatMap(shape -> shape.parts().stream())
                .mapToLong(Long::longValue)
                .toArray();
        String before = versions;
        versions = sessions.with(session -> session.strings("""
                SELECT concat(count(*), ' ', sum(xmin::text::bigint), ' ', (SELECT count(*) FROM pg_inherits WHERE inhparent = ANY (?::oid[])))
                FROM pg_class WHERE oid = ANY (?::oid[])""", parts, parts)).get(0);
        return !versions.equals(before);
    }

    @Override
    public Optional<Map<String, String>> carryOn(Tracked table, String earlierShape) {
        String[] earlier = earlierShape.split("/", 2);
        boolean published = earlier[0].equals(sessions.with(session -> new Publication(session, name).members())
                .get(table.name()));
        return published ? requireNonNull(planned.get(table.name())).since(earlier[1], true) : Optional.empty();
    }

    @Override
    public boolean readsOlderShapes() {
        return true;
    }

    @Override
    public Optional<String> freeze(Source source) {
        return Optional.of(LogPosition.at(slot.state().history(), slot.snapshot(borrowers.apply(source)))
                .toString());
    }

    @Override
    public void read(List<Tracked> tables, String position, Goal goal, ChangeSink sink) {
        LogPosition from = LogPosition.parse(position);
        Slot.State state = slot.require(from);
        long end = goal instanceof Goal.Position given
                ? LogPosition.parse(given.position()).lsn()
                : goal instanceof Goal.Present ? slot.present() : Long.MAX_VALUE;
        // A native type's binary form means nothing outside its database, and the choice is for all columns at once.
        boolean binary = tables.stream()
                        .flatMap(table -> table.request().types().stream())
                        .noneMatch(type -> type.kind() == Kind.NATIVE)
                && sessions.with(session -> session.number("SHOW server_version_num")) >= FIRST_WITH_BINARY;
        Map<String, String> options = new TreeMap<>(Map.of("proto_version", "1", "publication_names", name));
        if (binary) {
            options.put("binary", "true");
        }
        Transactions log = new Transactions(
                from, state.confirmed(), end, new Relations(sessions, name, tables, planned, sink), sink);
        endStream();
        stream = new WalStream(replication.open(), acknowledged::get);
        stream.read(name, options, log);
        // It stays open for the last acknowledgement, unless a load follows.
        if (goal instanceof Goal.Position) {
            endStream();
        }
    }

    @Override
    public void acknowledge(String position) {
        acknowledged.accumulateAndGet(LogPosition.parse(position).lsn(), Math::max);
    }

    @Override
    public Backlog backlog(String position) {
        Slot.State state = require(position);
        return Backlog.ofLog(state.end() > LogPosition.parse(position).lsn(), state.held());
    }

    @Override
    public List<String> teardown() {
        List<String> removed = new ArrayList<>();
        if (slot.drop()) {
            removed.add("replication slot " + name);
        }
        if (sessions.with(session -> new Publication(session, name).drop(notices))) {
            removed.add("publication " + name);
        }
        return removed;
    }

    @Override
    public void cancel() {
        cancelled = true;
        sessions.interrupt();
        replication.interrupt();
    }

    /** The stream confirms a position at no cost. Moving the slot without it reads the log again. */
    @Override
    public void close() {
        long lsn = acknowledged.get();
        try {
            if (lsn > 0 && !cancelled && !(stream != null && stream.confirm() && slot.reaches(lsn))) {
                endStream();
                slot.advance(lsn);
            }
        } catch (MillraceException busy) {
            // The next acknowledgement covers this one.
        } finally {
            endStream();
            replication.close();
            sessions.close();
        }
    }

    private Slot.State require(String position) {
        Slot.State state = slot.require(LogPosition.parse(position));
        if (!sessions.with(session -> new Publication(session, name).exists())) {
            throw new LostPositionException("The publication " + name + " is gone");
        }
        return state;
    }

    private void endStream() {
        if (stream != null) {
            stream.close();
            stream = null;
        }
    }
}
