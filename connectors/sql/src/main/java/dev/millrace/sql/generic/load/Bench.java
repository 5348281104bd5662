package dev.millrace.sql.generic.load;

import static dev.millrace.sql.generic.load.StageColumns.KEEP;
import static dev.millrace.sql.generic.load.StageColumns.LOCATOR;
import static dev.millrace.sql.generic.load.StageColumns.OF_TARGET;
import static dev.millrace.sql.generic.load.StageColumns.PLACE;
import static java.util.stream.Collectors.joining;

import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.state.Deletes;
import dev.millrace.sdk.target.ExistingTable;
import dev.millrace.sdk.target.LoadRequest;
import dev.millrace.sdk.target.Refusal;
import dev.millrace.sql.difference.Stage;
import dev.millrace.sql.generic.catalog.Features;
import dev.millrace.sql.generic.catalog.Metadata;
import dev.millrace.sql.generic.catalog.TypeNames;
import dev.millrace.sql.generic.value.Cell;
import dev.millrace.sql.generic.value.Queries;
import dev.millrace.sql.generic.value.SqlColumn;
import dev.millrace.sql.jdbc.Session;
import dev.millrace.sql.jdbc.Sql;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One table {@code t} and its stage {@code s} inside the publishing transaction, with the SQL that all the steps share. */
final class Bench {
    /** How many rows one statement or batch takes. Some databases allow a list no more than 1,000 long. */
    static final int PAGE_ROWS = 500;

    /** Picks the load's own rows. */
    static final String IS_ROW = "s." + KEEP + " IS NULL";

    final Session session;
    final LoadRequest request;
    final String table;
    final String stage;
    final List<String> key;
    final List<String> columns;

    private final Features features;
    private final Stage own;
    private final String truth;
    private final List<SqlColumn> staged;
    private final List<SqlColumn> stored;

    Bench(Metadata metadata, TypeNames types, LoadRequest request, Stage stage) {
        this.request = request;
        this.stage = stage.sql();
        own = stage;
        session = metadata.session();
        features = metadata.features();
        truth = types.truth(true);
        table = Sql.name(request.table().name());
        key = request.table().key();
        columns = request.table().columnNames();
        staged = SqlColumn.allOf(session, this.stage);
        stored = SqlColumn.allOf(session, table);
    }

    TableName name() {
        return request.table().name();
    }

    List<Cell> stagedCells(List<String> names) {
        return features.cells(
                names.stream().map(name -> SqlColumn.named(name, staged)).toList());
    }

    List<Cell> storedCells(List<String> names) {
        return features.cells(
                names.stream().map(name -> SqlColumn.named(name, stored)).toList());
    }

    /** All the table's columns, whether they are loaded or not. */
    List<String> storedColumns() {
        return stored.stream().map(SqlColumn::name).toList();
    }

    /** Whether a row that is deleted and inserted again loses nothing. */
    boolean loadsWholeRows() {
        ExistingTable existing = request.existing();
        return existing == null
                || existing.table().columns().stream()
                        .allMatch(column -> column.generated() || columns.contains(column.name()));
    }

    static String equal(String left, List<String> leftColumns, String right, List<String> rightColumns) {
        return IntStream.range(0, leftColumns.size())
                .mapToObj(index -> left + "." + Sql.name(leftColumns.get(index)) + " = " + right + "."
                        + Sql.name(rightColumns.get(index)))
                .collect(joining(" AND "));
    }

    String sameKey(String left, String right) {
        return equal(left, key, right, key);
    }

    /** For a FROM: staged rows and marks, each with the table's row of the same key. */
    String joined() {
        return stage + " s JOIN " + table + " t ON " + sameKey("s", "t");
    }

    /** Picks the staged rows at some places. */
    static String at(int[] places) {
        return IntStream.of(places).mapToObj(Integer::toString).collect(joining(", ", "s." + PLACE + " IN (", ")"));
    }

    /** Works through a set of places a page at a time. */
    static void inPages(BitSet places, Consumer<int[]> work) {
        for (int next = places.nextSetBit(0); next >= 0; ) {
            int[] page = IntStream.iterate(next, place -> place >= 0, place -> places.nextSetBit(place + 1))
                    .limit(PAGE_ROWS)
                    .toArray();
            next = places.nextSetBit(page[page.length - 1] + 1);
            work.accept(page);
        }
    }

    /** The places of all the load's rows. */
    BitSet places() {
        BitSet places = new BitSet();
        Queries.forEach(
                session,
                "SELECT s." + PLACE + " FROM " + stage + " s WHERE " + IS_ROW,
                row -> places.set(row.getInt(1)));
        return places;
    }

    /** Copies the staged rows that meet a condition, with NULL in some columns. */
    long insert(String condition, Set<String> emptied) {
        String values = columns.stream()
                .map(column ->
                        (emptied.contains(column) ? "NULLIF(s.%1$s, s.%1$s)" : "s.%1$s").formatted(Sql.name(column)))
                .collect(joining(", "));
        return Batches.run(
                session,
                "INSERT INTO " + table + " (" + Sql.names(columns) + ") SELECT " + values + " FROM " + stage
                        + " s WHERE " + condition);
    }

    /** Sets some columns to their values in the stage, which in a mark are NULL. */
    long update(int[] places, List<String> set) {
        return byKey("UPDATE " + table + " SET " + assignments(set, ", "), set, places);
    }

    long delete(int[] places) {
        return byKey("DELETE FROM " + table, List.of(), places);
    }

    long markDeleted(int[] places) {
        return byKey(
                "UPDATE " + table + " SET " + Sql.name(Deletes.COLUMN) + " = CURRENT_TIMESTAMP", List.of(), places);
    }

    /** As {@link Stage#dropOvertaken}. Metadata does not tell a collation, so the stage's own decides. */
    void dropOvertaken() {
        own.dropOvertaken(session, request.deletes(), sameKey("s", "d"), sameKey("s", "d"));
    }

    /** Adds a mark for each row of values, at the places from {@code first} on. */
    void mark(List<String> names, List<List<@Nullable Object>> rows, int first) {
        List<String> all = new ArrayList<>(names);
        all.add(staged.get(staged.size() - 1).name());
        IntStream.range(0, rows.size()).forEach(row -> rows.get(row).add((long) first + row));
        Batches.run(
                session,
                "INSERT INTO " + stage + " (" + Sql.names(all) + ", " + LOCATOR + ", " + KEEP + ") VALUES ("
                        + Sql.marks(all.size()) + ", " + OF_TARGET + ", " + truth + ")",
                stagedCells(all),
                rows);
    }

    void unstage(BitSet places) {
        inPages(
                places,
                page -> session.execute("DELETE FROM " + stage + " WHERE " + at(page).substring("s.".length())));
    }

    /** Turns staged rows into refusals, but no more than it takes to fail the load. */
    List<Refusal> refusals(BitSet places, IntFunction<String> reason) {
        List<Cell> cells = stagedCells(columns);
        List<Refusal> refusals = new ArrayList<>();
        BitSet wanted = new BitSet();
        places.stream().limit(enoughRefusals()).forEach(wanted::set);
        inPages(
                wanted,
                page -> Queries.forEach(
                        session,
                        "SELECT s." + PLACE + ", s." + LOCATOR + ", " + Sql.names("s", columns) + " FROM " + stage
                                + " s WHERE " + at(page) + " ORDER BY s." + PLACE,
                        row -> {
                            String why = reason.apply(row.getInt(1));
                            refusals.add(
                                    new Refusal(row.getLong(2), Cell.texts(cells, Cell.readAll(cells, row, 3)), why));
                        }));
        return refusals;
    }

    /** How many refusals fail the load. */
    long enoughRefusals() {
        return Math.min(request.maxRejects(), Long.MAX_VALUE - 1) + 1;
    }

    /** No join, since no UPDATE or DELETE with one is portable. */
    private long byKey(String statement, List<String> set, int[] places) {
        List<String> names = Stream.concat(set.stream(), key.stream()).toList();
        List<Cell> cells = stagedCells(names);
        Map<Integer, List<@Nullable Object>> rows = new HashMap<>();
        Queries.forEach(
                session,
                "SELECT s." + PLACE + ", " + Sql.names("s", names) + " FROM " + stage + " s WHERE " + at(places),
                row -> rows.put(row.getInt(1), Cell.readAll(cells, row, 2)));
        return Batches.run(
                session,
                statement + " WHERE " + assignments(key, " AND "),
                storedCells(names),
                IntStream.of(places).mapToObj(rows::get).toList());
    }

    private static String assignments(List<String> names, String separator) {
        return names.stream().map(name -> Sql.name(name) + " = ?").collect(joining(separator));
    }
}
