package dev.millrace.sql.state;

import static java.util.Objects.requireNonNull;

import dev.millrace.sdk.internal.Lists;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.state.Note;
import dev.millrace.sql.jdbc.Session;
import dev.millrace.sql.jdbc.Sql;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** One flow's notes, read and changed in the caller's session. */
record NoteTable(String table, long holder) {
    private static final int NAMES_PER_STATEMENT = 500;
    private static final int NOTES_PER_STATEMENT = 100;
    private static final int SMALL_BYTES = 4096;

    NoteTable(StateTables tables, String flow, TableName place) {
        this(tables.notes(), Ledger.digest(flow + '\0' + place.schema()));
    }

    Map<String, byte[]> get(Session session, String kind, Collection<String> names) {
        Map<String, byte[]> found = new HashMap<>();
        among(
                kind,
                names,
                (rows, parameters) -> session.query("SELECT name, content FROM " + rows, NoteTable::entry, parameters)
                        .forEach(entry -> found.put(entry.getKey(), entry.getValue())));
        return found;
    }

    Map<String, byte[]> after(Session session, String kind, String name, int most) {
        return session.call(connection -> {
            try (PreparedStatement statement = connection.prepareStatement("SELECT name, content FROM " + ofKind()
                    + (name.isEmpty() ? "" : " AND name > ?") + " ORDER BY name")) {
                statement.setMaxRows(most);
                statement.setString(1, kind);
                if (!name.isEmpty()) {
                    statement.setString(2, name);
                }
                Map<String, byte[]> page = new LinkedHashMap<>();
                for (ResultSet rows = statement.executeQuery(); rows.next(); ) {
                    Map.Entry<String, byte[]> entry = entry(rows);
                    page.put(entry.getKey(), entry.getValue());
                }
                return page;
            }
        });
    }

    void write(Session session, StateDialect dialect, List<Note> changes) {
        Map<String, Map<String, Note>> latest = new TreeMap<>();
        changes.forEach(note ->
                latest.computeIfAbsent(note.kind(), kind -> new TreeMap<>()).put(note.name(), note));
        String replacing = dialect.replacingNotes();
        latest.forEach((kind, notes) -> {
            among(
                    kind,
                    notes.values().stream()
                            .filter(note -> note.content() == null || replacing.isEmpty())
                            .map(Note::name)
                            .toList(),
                    (rows, parameters) -> session.execute("DELETE FROM " + rows, parameters));
            List<Note> kept = notes.values().stream()
                    .filter(note -> note.content() != null)
                    .toList();
            // A statement costs more than a small note, and many large ones would not fit a packet.
            boolean small = !replacing.isEmpty()
                    && kept.stream().allMatch(note -> requireNonNull(note.content()).length <= SMALL_BYTES);
            int together = small ? kept.size() - kept.size() % NOTES_PER_STATEMENT : 0;
            insert(session, kept.subList(0, together), NOTES_PER_STATEMENT, replacing);
            insert(session, kept.subList(together, kept.size()), 1, replacing);
        });
    }

    private void insert(Session session, List<Note> notes, int perStatement, String replacing) {
        if (!notes.isEmpty()) {
            session.executeAll(
                    "INSERT INTO " + table + " VALUES "
                            + String.join(", ", Collections.nCopies(perStatement, "(" + Sql.marks(5) + ")"))
                            + replacing,
                    Lists.pages(notes, perStatement).stream()
                            .map(page -> page.stream()
                                    .flatMap(note -> row(note).stream())
                                    .toList())
                            .toList());
        }
    }

    List<Object> row(Note note) {
        return List.of(holder, note.kind(), note.name(), requireNonNull(note.content()), System.currentTimeMillis());
    }

    /** For a FROM, with the kind as its parameter. */
    String ofKind() {
        return table + " WHERE holder = " + holder + " AND kind = ?";
    }

    private void among(String kind, Collection<String> names, BiConsumer<String, Object[]> statement) {
        List<String> all = List.copyOf(names);
        for (List<String> some : Lists.pages(all, NAMES_PER_STATEMENT)) {
            statement.accept(
                    ofKind() + " AND name IN (" + Sql.marks(some.size()) + ")",
                    Stream.concat(Stream.of(kind), some.stream()).toArray());
        }
    }

    private static Map.Entry<String, byte[]> entry(ResultSet row) throws SQLException {
        return Map.entry(row.getString(1), Objects.requireNonNullElse(row.getBytes(2), new byte[0]));
    }
}
