package dev.millrace.sql.generic.load;

import static dev.millrace.sql.generic.load.StageColumns.KEEP;
import static dev.millrace.sql.generic.load.StageColumns.LOCATOR;
import static dev.millrace.sql.generic.load.StageColumns.PLACE;

import dev.millrace.sdk.batch.RawRecord;
import dev.millrace.sdk.schema.Kind;
import dev.millrace.sdk.target.LoadRequest;
import dev.millrace.sdk.target.Refusal;
import dev.millrace.sdk.target.RepeatedKeys;
import dev.millrace.sql.difference.Complaints;
import dev.millrace.sql.generic.value.Cell;
import dev.millrace.sql.generic.value.Queries;
import dev.millrace.sql.jdbc.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** Leaves one staged row for each key: the last. */
public final class Repeats {
    private static final int EXAMPLES = 3;

    private final Bench bench;
    private final List<Cell> cells;
    private final BitSet superseded = new BitSet();
    private final BitSet merged = new BitSet();
    private final Set<String> examples = new LinkedHashSet<>();
    private String lastKey = "";

    private Repeats(Bench bench) {
        this.bench = bench;
        cells = bench.stagedCells(bench.key);
    }

    /** Whether two rows may have one key, in the source or by the target's collation. */
    public static boolean arePossible(LoadRequest request) {
        return request.repeatedKeys() != RepeatedKeys.IMPOSSIBLE
                || request.table().key().stream()
                        .anyMatch(name -> request.table()
                                        .column(name)
                                        .orElseThrow()
                                        .type()
                                        .kind()
                                == Kind.TEXT);
    }

    /** Removes the earlier rows, and returns as refusals those that are not just older versions of the last. */
    static List<Refusal> remove(Bench bench, Consumer<String> notices) {
        return arePossible(bench.request) ? new Repeats(bench).remove(notices) : List.of();
    }

    private List<Refusal> remove(Consumer<String> notices) {
        String keys = Sql.names("s", bench.key);
        String twin = "EXISTS (SELECT 1 FROM " + bench.stage + " o WHERE " + bench.sameKey("o", "s") + " AND o." + KEEP
                + " IS NULL AND o." + LOCATOR;
        if (!bench.session.any(
                bench.stage + " s WHERE " + Bench.IS_ROW + " GROUP BY " + keys + " HAVING COUNT(*) > 1")) {
            return List.of();
        }
        // Each key's last row comes just before its earlier ones.
        Queries.forEach(
                bench.session,
                "SELECT s." + PLACE + ", CASE WHEN " + twin + " > s." + LOCATOR + ") THEN 1 ELSE 0 END, " + keys
                        + " FROM " + bench.stage + " s WHERE " + Bench.IS_ROW + " AND " + twin + " <> s." + LOCATOR
                        + ") ORDER BY " + keys + ", s." + LOCATOR + " DESC",
                this::sort);
        List<Refusal> refusals = bench.refusals(merged, place -> Complaints.indistinct(bench.key));
        bench.unstage(merged);
        bench.unstage(superseded);
        if (!superseded.isEmpty() && !bench.request.hasChanges()) {
            notices.accept(Complaints.repeatedKeys(bench.name(), examples, superseded.cardinality()));
        }
        return refusals;
    }

    private void sort(ResultSet row) throws SQLException {
        int place = row.getInt(1);
        boolean last = row.getInt(2) == 0;
        String key = RawRecord.line(Cell.texts(cells, Cell.readAll(cells, row, 3)));
        if (last) {
            lastKey = key;
        } else if ((bench.request.repeatedKeys() == RepeatedKeys.SUPERSEDED || bench.request.hasChanges())
                && key.equals(lastKey)) {
            superseded.set(place);
            if (examples.size() < EXAMPLES) {
                examples.add(key);
            }
        } else {
            merged.set(place);
        }
    }
}
