package dev.millrace.sql.sqlite;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.structure.Catalog;
import dev.millrace.sdk.structure.Caveat;
import dev.millrace.sdk.structure.Deferral;
import dev.millrace.sdk.structure.ForeignKey;
import dev.millrace.sdk.structure.Identity;
import dev.millrace.sdk.structure.Index;
import dev.millrace.sdk.structure.Structure;
import dev.millrace.sql.jdbc.Session;
import dev.millrace.sql.jdbc.Sql;
import dev.millrace.sql.structure.Defaults;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads the structure of a SQLite file's tables. */
final class SqliteStructures {
    private static final Map<String, String> UTC_CLOCKS =
            Map.of("current_date", "utc_date", "current_time", "utc_time", "current_timestamp", "utc_timestamp");

    private final Session session;
    private final TableName name;
    private final TableText text;
    private final Map<String, String> indexTexts;
    private final Structure.Builder table = new Structure.Builder();

    private record Stored(String type, String name, String table, String sql) {}

    private SqliteStructures(Session session, Stored stored, Map<String, String> indexTexts) {
        this.session = session;
        this.indexTexts = indexTexts;
        name = TableName.of(stored.name());
        text = new TableText(stored.sql());
    }

    static Catalog read(Session session, Set<TableName> wanted) {
        Map<String, List<Stored>> byType = session
                .query(
                        "SELECT type, name, tbl_name, sql FROM sqlite_schema WHERE sql IS NOT NULL AND name NOT GLOB '_millrace_*' ORDER BY name",
                        row -> new Stored(row.getString(1), row.getString(2), row.getString(3), row.getString(4)))
                .stream()
                .collect(Collectors.groupingBy(Stored::type));
        Map<String, String> indexTexts =
                byType.getOrDefault("index", List.of()).stream().collect(Collectors.toMap(Stored::name, Stored::sql));
        Map<TableName, Structure> tables = new HashMap<>();
        for (Stored stored : byType.getOrDefault("table", List.of())) {
            if (wanted.contains(TableName.of(stored.name()))) {
                Structure.Builder table = new Structure.Builder();
                if (stored.sql().startsWith("CREATE VIRTUAL")) {
                    table.add(Caveat.changed("virtual table", "", "becomes a plain table"));
                } else {
                    table = new SqliteStructures(session, stored, indexTexts).read();
                }
                for (Stored trigger : byType.getOrDefault("trigger", List.of())) {
                    if (trigger.table().equalsIgnoreCase(stored.name())) {
                        table.add(Caveat.notCarried("trigger", trigger.name(), ""));
                    }
                }
                tables.put(TableName.of(stored.name()), table.build());
            }
        }
        return new Catalog(
                tables,
                byType.getOrDefault("view", List.of()).stream()
                        .map(view -> Caveat.notCarried("view", view.name(), ""))
                        .toList());
    }

    private Structure.Builder read() {
        List<String> key = SqliteCatalog.key(SqliteCatalog.columns(session, name));
        if (!key.isEmpty()) {
            table.add(new Index(
                    "",
                    Index.Role.PRIMARY_KEY,
                    key.stream().map(column -> new Index.Part(column, false)).toList()));
        }
        if (key.size() == 1
                && session.strings("SELECT name FROM pragma_index_list(?) WHERE origin = 'pk'", name.name())
                        .isEmpty()) {
            table.add(key.get(0), rowId());
        }
        readDefaults();
        readIndexes();
        readForeignKeys();
        text.clauses().forEach(table::add);
        text.options().forEach(option -> table.add(Caveat.notCarried(option, "", "")));
        return table;
    }

    private Identity rowId() {
        long last = text.counts() ? SqliteCatalog.counter(session, name) : 0;
        return new Identity(
                text.counts() ? Identity.Form.BY_DEFAULT : Identity.Form.AFTER_HIGHEST,
                "",
                BigInteger.valueOf(last).add(BigInteger.ONE),
                1);
    }

    private void readDefaults() {
        session.query(
                        "SELECT name, dflt_value FROM pragma_table_info(?) WHERE dflt_value IS NOT NULL",
                        row -> Map.entry(row.getString(1), row.getString(2)),
                        name.name())
                .forEach(column -> {
                    String sql = Tokens.of(Sql.enclosed(column.getValue())).get(0);
                    List<String> tokens = Tokens.of(column.getValue());
                    // A lone name stands for its own text.
                    boolean word = tokens.size() == 1
                            && tokens.get(0).matches("(?is)(?!(null|true|false|current_\\w+)$)[\"`\\[\\p{L}_].*");
                    String plain = word
                            ? Sql.literal(Tokens.unquote(tokens.get(0)))
                            : sql.substring(1, sql.length() - 1).strip();
                    Defaults.parse(
                                    UTC_CLOCKS.getOrDefault(plain.toLowerCase(Locale.ROOT), plain),
                                    word || tokens.size() == 1 ? plain : "(" + plain + ")")
                            .ifPresent(value -> table.add(column.getKey(), value));
                });
    }

    private void readIndexes() {
        record Listed(String name, boolean unique, boolean partial) {}
        record Part(@Nullable String column, boolean descending, String collation) {}
        for (Listed index : session.query(
                "SELECT name, \"unique\", partial FROM pragma_index_list(?) WHERE origin <> 'pk' ORDER BY name",
                row -> new Listed(row.getString(1), row.getBoolean(2), row.getBoolean(3)),
                name.name())) {
            List<Part> parts = session.query(
                    "SELECT name, \"desc\", coll FROM pragma_index_xinfo(?) WHERE key ORDER BY seqno",
                    row -> new Part(row.getString(1), row.getBoolean(2), row.getString(3)),
                    index.name());
            boolean computed = index.partial() || parts.stream().anyMatch(part -> part.column() == null);
            boolean plain = !computed
                    && parts.stream()
                            .allMatch(part ->
                                    part.collation().equalsIgnoreCase(collation(requireNonNull(part.column()))));
            String own = indexTexts.get(index.name());
            String sql = own != null
                    ? Tokens.fromFirstGroup(own)
                    : parts.stream()
                            .map(part -> Sql.name(requireNonNull(part.column())) + " COLLATE "
                                    + Sql.name(part.collation()) + (part.descending() ? " DESC" : ""))
                            .collect(joining(", ", "(", ")"));
            table.add(new Index(
                    own == null ? "" : index.name(),
                    own == null ? Index.Role.UNIQUE_KEY : index.unique() ? Index.Role.UNIQUE : Index.Role.PLAIN,
                    computed
                            ? List.of()
                            : parts.stream()
                                    .map(part -> new Index.Part(requireNonNull(part.column()), part.descending()))
                                    .toList(),
                    Deferral.NONE,
                    plain ? "" : sql));
        }
    }

    private String collation(String column) {
        return text.clauses().stream()
                .filter(clause -> !clause.isConstraint() && clause.name().equals(column))
                .map(clause -> Tokens.unquote(Tokens.of(clause.sql()).get(1)))
                .findFirst()
                .orElse("BINARY");
    }

    /** The catalogue numbers them backwards, and keeps the parent's names as they were typed. */
    private void readForeignKeys() {
        record Part(int id, String from, String parent, String to, String onUpdate, String onDelete) {}
        Map<Integer, List<Part>> keys = session
                .query(
                        """
                SELECT f.id, f."from", coalesce((SELECT name FROM pragma_table_list(f."table")), f."table"),
                  coalesce((SELECT name FROM pragma_table_xinfo(f."table") WHERE iif(f."to" IS NULL, pk = f.seq + 1, name = f."to" COLLATE NOCASE)), f."to", ''),
                  f.on_update, f.on_delete
                FROM pragma_foreign_key_list(?) f ORDER BY f.id DESC, f.seq""",
                        row -> new Part(
                                row.getInt(1),
                                row.getString(2),
                                row.getString(3),
                                row.getString(4),
                                row.getString(5),
                                row.getString(6)),
                        name.name())
                .stream()
                .collect(Collectors.groupingBy(Part::id, LinkedHashMap::new, Collectors.toList()));
        keys.forEach((id, parts) -> {
            TableText.Link link = text.links().get(keys.size() - 1 - id);
            Part first = parts.get(0);
            table.add(new ForeignKey(
                    link.name(),
                    parts.stream().map(Part::from).toList(),
                    TableName.of(first.parent()),
                    parts.stream().map(Part::to).toList(),
                    ForeignKey.Action.of(first.onUpdate()),
                    ForeignKey.Action.of(first.onDelete()),
                    link.deferral(),
                    false));
        });
    }
}
