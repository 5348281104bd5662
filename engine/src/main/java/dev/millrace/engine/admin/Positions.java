package dev.millrace.engine.admin;

import static java.util.stream.Collectors.joining;

import dev.millrace.engine.cursor.Position;
import dev.millrace.engine.feed.outlet.Journal;
import dev.millrace.engine.plan.Terms;
import dev.millrace.engine.stream.Bookmark;
import dev.millrace.engine.stream.Membership;
import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.error.UsageException;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.source.CursorScale;
import dev.millrace.sdk.state.Published;
import dev.millrace.sdk.state.TableState;
import dev.millrace.sdk.target.Target;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reads and changes where a flow stands. A table with a cursor has a position of its own, and the tables that follow
 * changes share the flow's. A null table means the flow itself, or else its only table with a position.
 */
public record Positions(Target target, StoredFlow flow) {
    /** Asks a source whether it can go on from a position, and throws if not. */
    public interface Judge {
        void check(Bookmark moved);
    }

    public String get(@Nullable String table) {
        TableState state = choose(table);
        return position(state)
                .orElseThrow(() ->
                        new MillraceException(subject(state) + " has no position, so its next sync reads every row."));
    }

    /** Returns the position as it is stored. A run of the flow stops. */
    public String set(@Nullable String table, String position, Judge judge) {
        TableState state = choose(table);
        Edit edit = new Edit(target.state(), flow.name());
        String stored;
        if (Bookmark.isPlace(state.table())) {
            if (table != null) {
                throw new UsageException("The tables of a flow with --changes share one position. Leave --table out.");
            }
            stored = position.strip();
            judge.check(bookmark(state).at(stored, Instant.now()));
            Edit.Held held = edit.hold(state.table());
            // Again, since a run may have released that position before it was stopped.
            judge.check(bookmark(held.state()).at(stored, Instant.now()));
            edit.move(held, stored);
        } else {
            stored = cursorPosition(state, position).toString();
            edit.move(edit.hold(state.table()), stored);
        }
        edit.commit();
        return stored;
    }

    /**
     * Has the next sync read every row of one table, or of all. A run of the flow stops.
     *
     * @return the tables that had a position
     */
    public List<TableName> reset(@Nullable String table) {
        List<TableState> tables = table == null ? flow.tables() : List.of(flow.table(table));
        if (tables.stream().noneMatch(state -> hasCursor(state) || followsChanges(state))
                && (table != null || flow.changes() == null)) {
            throw noPositions();
        }
        return reset(tables, table == null);
    }

    /** Forgets the position that the tables with {@code --changes} share, and leaves cursors alone. */
    void forgetChanges() {
        reset(flow.tables().stream().filter(Positions::followsChanges).toList(), true);
    }

    /** How a table's position reads for people. */
    public String describe(TableState table) {
        String position = position(table).orElse("");
        if (followsChanges(table)) {
            return isInStep(table) ? "the flow's" : "none: to be loaded";
        }
        if (hasCursor(table)) {
            return position.isEmpty()
                    ? "none: read whole"
                    : Objects.requireNonNullElse(Position.parse(position).value(), "start");
        }
        boolean feeds = flow.tables().stream().anyMatch(each -> Journal.isPlace(each.table()));
        return position.isEmpty() && !feeds ? "snapshot" : position;
    }

    private List<TableName> reset(List<TableState> tables, boolean whole) {
        Edit edit = new Edit(target.state(), flow.name());
        TableState changes = flow.changes();
        if (changes != null && (whole || tables.stream().anyMatch(Positions::followsChanges))) {
            Edit.Held held = edit.hold(changes.table());
            if (whole) {
                edit.move(held, "");
            }
        }
        List<TableName> had = new ArrayList<>();
        for (TableState table : tables) {
            if (hasCursor(table) || followsChanges(table)) {
                Edit.Held held = edit.hold(table.table());
                if (position(held.state()).isPresent()) {
                    edit.move(held, "");
                    had.add(table.table());
                }
            }
        }
        edit.commit();
        return had;
    }

    /** The state that holds the position which is meant. */
    private TableState choose(@Nullable String table) {
        TableState changes = flow.changes();
        List<TableState> meant = table == null ? flow.tables() : List.of(flow.table(table));
        List<TableState> cursors = meant.stream().filter(Positions::hasCursor).toList();
        if (changes != null
                && (meant.stream().anyMatch(Positions::followsChanges) || (table == null && cursors.isEmpty()))) {
            return changes;
        }
        if (cursors.size() > 1) {
            throw new UsageException("Each table has a position of its own. Choose one with --table: "
                    + cursors.stream().map(state -> state.table().toString()).collect(joining(", ")) + ".");
        }
        return cursors.stream().findFirst().orElseThrow(Positions::noPositions);
    }

    boolean isInStep(TableState table) {
        return Membership.of(table.published())
                .flatMap(member ->
                        flow.bookmark().filter(bookmark -> bookmark.lineage().equals(member.lineage())))
                .isPresent();
    }

    private static Position cursorPosition(TableState table, String typed) {
        Position wanted = Position.parse(typed);
        String before =
                position(table).map(Position::parse).map(Position::value).orElse(null);
        String value = wanted.value();
        if (before != null && value != null && isNumber(before) != isNumber(value)) {
            throw new UsageException("The cursor of " + table.table() + " is at " + before
                    + ", so its position must be a " + (isNumber(before) ? "number" : "time") + ", not " + value + ".");
        }
        // They counted what the target had then. Without them an append looks at what it has now, and doubles no row.
        Map<Position.Note, String> notes = new HashMap<>(wanted.notes());
        notes.keySet().removeAll(Set.of(Position.Note.ROWS, Position.Note.FROM));
        return new Position(value, notes);
    }

    private static boolean isNumber(String value) {
        return CursorScale.NUMBER.parse(value).isPresent();
    }

    private static Bookmark bookmark(TableState state) {
        return Bookmark.of(state)
                .orElseThrow(() ->
                        new UsageException("The flow has no position to move. Give it one with millrace state init."));
    }

    private static Optional<String> position(TableState state) {
        return Optional.ofNullable(state.published()).map(Published::position).filter(text -> !text.isEmpty());
    }

    private static boolean hasCursor(TableState state) {
        return Terms.tracking(state.published()).startsWith("--cursor");
    }

    private static boolean followsChanges(TableState state) {
        return Terms.tracking(state.published()).startsWith("--changes");
    }

    private static String subject(TableState state) {
        return Bookmark.isPlace(state.table()) ? "The flow" : "Table " + state.table();
    }

    private static UsageException noPositions() {
        return new UsageException("There is no position: only a sync with --cursor or --changes keeps one.");
    }
}
