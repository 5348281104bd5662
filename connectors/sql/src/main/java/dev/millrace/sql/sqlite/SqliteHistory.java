package dev.millrace.sql.sqlite;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.Table;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.source.Emitter;
import dev.millrace.sdk.source.ScanRequest;
import dev.millrace.sql.history.Feed;
import dev.millrace.sql.history.History;
import dev.millrace.sql.history.HistoryDialect;
import dev.millrace.sql.history.Trigger;
import dev.millrace.sql.jdbc.Session;
import dev.millrace.sql.jdbc.Sql;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** Keeps a history in SQLite. Its columns have no type, so a key stays just as it is stored. */
final class SqliteHistory implements HistoryDialect {
    private final Path file;

    SqliteHistory(Path file) {
        this.file = file;
    }

    @Override
    public List<String> problems(Session session, List<Feed> feeds) {
        if (!Files.isWritable(file) || !Files.isWritable(requireNonNull(file.getParent()))) {
            return List.of(
                    "Triggers and their history are kept in " + file + ". Let Millrace write to it and its folder.");
        }
        Set<TableName> tables = feeds.stream().map(Feed::table).collect(Collectors.toSet());
        return SqliteCatalog.list(session).stream()
                .filter(entry -> tables.contains(entry.name()) && !entry.kind().equals("table"))
                .map(
                        entry -> entry.name() + " is a "
                                + (entry.kind().equals("view") ? "view" : entry.kind() + " table")
                                + ", whose changes no trigger sees. Leave it out with --exclude, or follow the tables behind it.")
                .toList();
    }

    @Override
    public Collection<Set<String>> uniqueKeys(Session session, TableName table) {
        return UniqueIndex.of(session, table).stream()
                .filter(index ->
                        index.condition().isEmpty() && index.parts().stream().allMatch(UniqueIndex.Part::isColumn))
                .map(index -> index.parts().stream().map(UniqueIndex.Part::text).collect(Collectors.toSet()))
                .toList();
    }

    @Override
    public TableName locate(Session session, String name) {
        return TableName.of(name);
    }

    @Override
    public boolean exists(Session session, TableName table) {
        return session.any("sqlite_schema WHERE type = 'table' AND name = " + Sql.literal(table.name()));
    }

    @Override
    public List<String> createHistory(String name, UnaryOperator<String> slots) {
        return List.of(
                "CREATE TABLE " + name + " (id INTEGER PRIMARY KEY AUTOINCREMENT, feed INTEGER, " + slots.apply("")
                        + ")",
                "CREATE INDEX " + History.NAME + "_by_feed ON " + name + " (feed)");
    }

    @Override
    public <T> T exclusively(Session session, Supplier<T> work) {
        session.begin();
        T result = work.get();
        session.commit();
        return result;
    }

    @Override
    public Map<Feed, Set<Trigger>> wanted(Session session, List<Feed> feeds) {
        return feeds.stream().collect(Collectors.toMap(feed -> feed, feed -> new SqliteTriggers(session, feed).all()));
    }

    /** Only its place in the catalogue shows that a trigger was dropped and made again. */
    @Override
    public Map<Trigger, String> installed(Session session, String prefix) {
        return session
                .query(
                        "SELECT name, tbl_name, sql, rowid FROM sqlite_schema WHERE type = 'trigger' AND name GLOB ?",
                        row -> Map.entry(
                                new Trigger(row.getString(1), TableName.of(row.getString(2)), row.getString(3)),
                                row.getString(4)),
                        prefix + "*")
                .stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    @Override
    public void create(Session session, Trigger trigger) {
        session.execute(trigger.definition());
    }

    @Override
    public void drop(Session session, Trigger trigger) {
        session.execute("DROP TRIGGER " + Sql.name(trigger.name()));
    }

    /** Unique indexes count, since the triggers have to know them. */
    @Override
    public Map<TableName, String> shapes(Session session, List<TableName> tables) {
        Set<TableName> wanted = Set.copyOf(tables);
        return session
                .query(
                        "SELECT tbl_name, sql FROM sqlite_schema WHERE type = 'table' OR sql GLOB 'CREATE UNIQUE INDEX*' ORDER BY name",
                        row -> Map.entry(TableName.of(row.getString(1)), row.getString(2)))
                .stream()
                .filter(entry -> wanted.contains(entry.getKey()))
                .collect(Collectors.groupingBy(
                        Map.Entry::getKey,
                        Collectors.mapping(
                                Map.Entry::getValue, Collectors.collectingAndThen(joining(";"), Feed::digest))));
    }

    @Override
    public void beginSnapshot(Session session, List<TableName> tables) {
        session.begin("BEGIN");
    }

    @Override
    public String restore(Column column, String recorded) {
        return recorded;
    }

    @Override
    public String exactly(Column column, String value) {
        return value + " COLLATE BINARY";
    }

    @Override
    public void read(Session session, Table stored, ScanRequest request, String from, Emitter emitter) {
        RowReader.read(session, request, from, emitter);
    }
}
