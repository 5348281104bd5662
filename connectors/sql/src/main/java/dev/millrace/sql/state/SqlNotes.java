package dev.millrace.sql.state;

import dev.millrace.sdk.state.Note;
import dev.millrace.sdk.state.Notes;
import dev.millrace.sql.jdbc.Session;
import dev.millrace.sql.jdbc.Sessions;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * A flow's notes in a database.
 *
 * @param reading the table, unless it has never been made
 * @param writing the table, which it makes if need be
 * @param transact commits some work
 */
record SqlNotes(
        Sessions sessions,
        StateDialect dialect,
        Supplier<Optional<NoteTable>> reading,
        Supplier<NoteTable> writing,
        Consumer<Consumer<Session>> transact)
        implements Notes {

    @Override
    public Map<String, byte[]> get(String kind, Collection<String> names) {
        return names.isEmpty() ? Map.of() : read((table, session) -> table.get(session, kind, names), Map.of());
    }

    @Override
    public Map<String, byte[]> after(String kind, String name, int most) {
        return read((table, session) -> table.after(session, kind, name, most), Map.of());
    }

    @Override
    public long count(String kind) {
        return read((table, session) -> session.number("SELECT count(*) FROM " + table.ofKind(), kind), 0L);
    }

    @Override
    public void write(List<Note> changes) {
        if (!changes.isEmpty()) {
            change((table, session) -> table.write(session, dialect, changes));
        }
    }

    @Override
    public Optional<byte[]> init(Note note) {
        AtomicBoolean added = new AtomicBoolean();
        change((table, session) ->
                added.set(dialect.addIfAbsent(session, table.table(), List.of(table.row(note))) > 0));
        return added.get() ? Optional.empty() : get(note.kind(), note.name()).or(() -> init(note));
    }

    @Override
    public void expire(String kind, Instant before) {
        change((table, session) ->
                session.execute("DELETE FROM " + table.ofKind() + " AND written_at < ?", kind, before.toEpochMilli()));
    }

    @Override
    public void clear(String kind) {
        if (!after(kind, "", 1).isEmpty()) {
            change((table, session) -> session.execute("DELETE FROM " + table.ofKind(), kind));
        }
    }

    private <T> T read(BiFunction<NoteTable, Session, T> query, T none) {
        return reading.get()
                .map(table -> sessions.with(session -> query.apply(table, session)))
                .orElse(none);
    }

    private void change(BiConsumer<NoteTable, Session> work) {
        NoteTable table = writing.get();
        transact.accept(session -> work.accept(table, session));
    }
}
