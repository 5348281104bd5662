package dev.millrace.sql.generic.load;

import static dev.millrace.sql.generic.load.StageColumns.DIGEST;
import static dev.millrace.sql.generic.load.StageColumns.PLACE;
import static java.util.stream.Collectors.joining;

import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.state.Deletes;
import dev.millrace.sdk.state.Mode;
import dev.millrace.sdk.target.ExistingTable;
import dev.millrace.sdk.target.Scope;
import dev.millrace.sql.difference.Stage;
import dev.millrace.sql.generic.value.Cell;
import dev.millrace.sql.generic.value.Queries;
import dev.millrace.sql.jdbc.Sql;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What separates a table from its staged rows. Values are compared in Java, since a database's own equality may ignore case
 * or spaces, and cannot take large objects.
 */
final class Comparison {
    private static final int COMPARED_AT_ONCE = 5000;

    /** The staged rows that the table lacks. */
    final BitSet added = new BitSet();

    /** The staged rows that the table has with other values. */
    final BitSet changed = new BitSet();

    /** The marks for the keys that a mirror is to delete. */
    final BitSet gone = new BitSet();

    private final Bench bench;
    private final BitSet differing = new BitSet();
    private long matched;
    private long surplus;

    /** Finds nothing, for a table that has been filled at once. */
    Comparison(Bench bench) {
        this.bench = bench;
    }

    /** Compares a table that has so many rows. */
    Comparison(Bench bench, long rows) {
        this(bench);
        added.or(bench.places());
        boolean mirrors = bench.request.mode() == Mode.MIRROR;
        if (rows > 0 && !bench.key.isEmpty()) {
            requireUniqueTarget(mirrors);
            matchByKey();
            if (mirrors && bench.request.deletes() == Deletes.HARD && (matched < rows || bench.request.hasChanges())) {
                markGone();
            }
        } else if (rows > 0 && mirrors) {
            matchByValue();
        }
    }

    /** The columns in which any row differs. */
    List<String> differingColumns() {
        return differing.stream().mapToObj(bench.columns::get).toList();
    }

    /** How many rows of a table without a key are not in the stage. */
    long surplus() {
        return surplus;
    }

    private boolean isKeyEnforced() {
        ExistingTable existing = bench.request.existing();
        return existing == null || Set.copyOf(existing.table().key()).equals(Set.copyOf(bench.key));
    }

    private void requireUniqueTarget(boolean mirrors) {
        String table = bench.table + " t WHERE ";
        String complete = bench.sameKey("t", "t");
        String incomplete = bench.key.stream()
                .map(column -> "t." + Sql.name(column) + " IS NULL")
                .collect(joining(" OR "));
        if (!isKeyEnforced()
                && (bench.session.any(
                                table + complete + " GROUP BY " + Sql.names("t", bench.key) + " HAVING COUNT(*) > 1")
                        || (mirrors && bench.session.any(table + incomplete)))) {
            throw new MillraceException(
                    "Table " + bench.name() + " has several rows with the same " + String.join(", ", bench.key)
                            + ", or with none, so rows cannot be matched by it. Remove those, or name a unique key with --key.");
        }
    }

    /** A page at a time where an index finds the table's rows, since some drivers hold a whole result. */
    private void matchByKey() {
        List<Cell> staged = bench.stagedCells(bench.columns);
        List<Cell> stored = bench.storedCells(bench.columns);
        Queries.RowHandler compare = row -> {
            int place = row.getInt(1);
            List<@Nullable Object> wanted = Cell.readAll(staged, row, 2);
            List<@Nullable Object> found = Cell.readAll(stored, row, 2 + staged.size());
            matched++;
            added.clear(place);
            for (int index = 0; index < stored.size(); index++) {
                if (!stored.get(index).same(wanted.get(index), found.get(index))) {
                    changed.set(place);
                    differing.set(index);
                }
            }
        };
        String select = "SELECT s." + PLACE + ", " + Sql.names("s", bench.columns) + ", "
                + Sql.names("t", bench.columns) + " FROM ";
        if (isKeyEnforced()) {
            for (long from = 0, end = added.length(); from < end; from += COMPARED_AT_ONCE) {
                Queries.forEach(
                        bench.session,
                        select + bench.joined() + " WHERE " + Bench.IS_ROW + " AND s." + PLACE + " BETWEEN " + from
                                + " AND " + (from + COMPARED_AT_ONCE - 1),
                        compare);
            }
        } else {
            Queries.forEach(
                    bench.session,
                    select + bench.table + " t JOIN " + bench.stage + " s ON " + bench.sameKey("s", "t") + " WHERE "
                            + Bench.IS_ROW,
                    compare);
        }
        // Metadata does not tell a column's collation, so the stage may keep apart what the table does not.
        if (!Collections.disjoint(differingColumns(), bench.key)
                && bench.session.any(bench.joined() + " WHERE " + Bench.IS_ROW + " GROUP BY "
                        + Sql.names("t", bench.key) + " HAVING COUNT(*) > 1")) {
            throw new MillraceException("The collation of " + bench.name()
                    + " takes several of the source's keys for one, so nothing was published. Give "
                    + String.join(", ", bench.key) + " a collation that tells them apart.");
        }
    }

    /** Finds {@link #gone}. */
    void markGone() {
        Scope scope = bench.request.scope();
        List<String> asked = scope == null ? List.of() : scope.columns();
        List<String> names = Stream.concat(bench.key.stream(), asked.stream()).toList();
        List<Cell> cells = bench.storedCells(names);
        int keys = bench.key.size();
        int first = StageColumns.nextPlace(bench.session, bench.stage);
        String staged = "EXISTS (SELECT 1 FROM " + bench.stage + " s WHERE " + bench.sameKey("s", "t");
        String unmatched =
                " t WHERE " + (bench.request.hasChanges() ? staged + " AND " + Stage.isDelete("s") : "NOT " + staged)
                        + ")" + (bench.request.deletes() == Deletes.SOFT ? Stage.andIsLive("t", bench.request) : "");
        inPages("SELECT " + Sql.names("t", names) + " FROM " + bench.table + unmatched, cells, page -> {
            IntStream inside = scope == null
                    ? IntStream.range(0, page.size())
                    : scope
                            .test()
                            .apply(page.stream()
                                    .map(row -> texts(cells, row).subList(keys, names.size()))
                                    .toList())
                            .stream();
            List<List<@Nullable Object>> marks = inside.<List<@Nullable Object>>mapToObj(
                            row -> new ArrayList<>(page.get(row).subList(0, keys)))
                    .toList();
            int next = Math.max(first, gone.length());
            bench.mark(bench.key, marks, next);
            gone.set(next, next + marks.size());
        });
    }

    /** As {@link Scope} wants them, with booleans as numbers. */
    private static List<@Nullable String> texts(List<Cell> cells, List<@Nullable Object> values) {
        List<@Nullable Object> numbers = new ArrayList<>(values);
        numbers.replaceAll(value -> value instanceof Boolean flag ? (flag ? "1" : "0") : value);
        return Cell.texts(cells, numbers);
    }

    /** Marks each of the table's rows by its digest, and has the database sort those among the staged rows. */
    private void matchByValue() {
        List<Cell> cells = bench.storedCells(bench.columns);
        AtomicInteger next = new AtomicInteger(StageColumns.nextPlace(bench.session, bench.stage));
        int firstMark = next.get();
        inPages(
                "SELECT " + Sql.names(bench.columns) + " FROM " + bench.table,
                cells,
                page -> bench.mark(
                        List.of(StageColumns.DIGEST_NAME),
                        page.stream()
                                .<List<@Nullable Object>>map(row -> new ArrayList<>(List.of(Cell.digest(cells, row))))
                                .toList(),
                        next.getAndAdd(page.size())));
        surplus = (long) next.get() - firstMark;
        Queries.over(
                bench.session,
                "SELECT " + DIGEST + ", " + PLACE + " FROM " + bench.stage + " ORDER BY " + DIGEST + ", " + PLACE
                        + " DESC",
                result -> {
                    String current = null;
                    long unclaimed = 0;
                    while (result.next()) {
                        String digest = result.getString(1);
                        int place = result.getInt(2);
                        unclaimed = Objects.equals(digest, current) ? unclaimed : 0;
                        current = digest;
                        if (place >= firstMark) {
                            unclaimed++;
                        } else if (unclaimed > 0) {
                            unclaimed--;
                            surplus--;
                            added.clear(place);
                        }
                    }
                    return true;
                });
    }

    private void inPages(String query, List<Cell> cells, Consumer<List<List<@Nullable Object>>> work) {
        List<List<@Nullable Object>> page = new ArrayList<>();
        Queries.forEach(bench.session, query, row -> {
            page.add(Cell.readAll(cells, row, 1));
            if (page.size() == Bench.PAGE_ROWS) {
                work.accept(page);
                page.clear();
            }
        });
        if (!page.isEmpty()) {
            work.accept(page);
        }
    }
}
