package dev.millrace.sql.difference;

import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.Kind;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.state.Deletes;
import dev.millrace.sdk.state.Mode;
import dev.millrace.sdk.target.LoadRequest;
import dev.millrace.sql.jdbc.RefusedException;
import dev.millrace.sql.jdbc.Session;
import dev.millrace.sql.jdbc.Sql;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * The statements that apply changes to one table from a temporary stage of its own columns. They take for granted
 * that every row fits, and throw {@link RefusedException} when one turns out to need a {@link Reconciler}.
 */
public final class InPlace {
    private final Workbench bench;
    private final Session session;
    private final String stage;
    private long deadRows;

    public InPlace(Session session, DifferenceDialect dialect, LoadRequest request, Stage stage, Relation relation) {
        this.session = session;
        this.stage = stage.sql();
        bench = new Workbench(session, dialect, request, request.table().name(), stage, relation);
    }

    /** The tables whose foreign keys point at this one. */
    public List<TableName> children() {
        return bench.relation().references().stream()
                .map(Relation.ForeignKey::child)
                .toList();
    }

    /** Deletes the rows with the staged keys, and returns their number. */
    public long delete(long staged) {
        String gone = bench.isAmong("t", stage + " d");
        long deleted = bench.request().deletes() == Deletes.SOFT
                ? bench.markDeleted(gone)
                : bench.withinScope(gone, this::deleteWhere);
        empty(staged);
        return deleted;
    }

    /**
     * Gives the table the staged rows, and returns how many it wrote.
     *
     * @param unchanged the columns that the rows have no value for, so that each must be there already
     */
    public long write(long staged, Set<Integer> unchanged) {
        List<Column> columns = IntStream.range(0, bench.table().columns().size())
                .filter(index -> !unchanged.contains(index))
                .mapToObj(bench.table().columns()::get)
                .toList();
        String live = unchanged.isEmpty() ? "" : Stage.andIsLive("t", bench.request());
        long written = bench.request().mode() == Mode.APPEND ? 0 : update(columns, live);
        if (written < staged && unchanged.isEmpty()) {
            written += session.execute(bench.insertFrom(lacking(bench.sameKey("s", "t"))));
        }
        if (written != staged
                && session.any(lacking(
                        bench.sameKey("s", "t") + live + " AND NOT (" + bench.differ("s", "t", columns) + ")"))) {
            throw new RefusedException("some rows were neither inserted nor updated");
        }
        empty(staged);
        return written;
    }

    /** The key is set only where equal values can be spelled differently. */
    private long update(List<Column> columns, String condition) {
        Set<String> frozen = bench.relation().frozen();
        List<String> set = columns.stream()
                .filter(column -> !bench.key().contains(column.name())
                        || column.type().kind() == Kind.DECIMAL
                        || column.type().kind().isFloating())
                .map(Column::name)
                .filter(name -> !frozen.contains(name))
                .toList();
        List<Column> kept = columns.stream()
                .filter(column -> frozen.contains(column.name()))
                .toList();
        String matches = bench.sameSpelling("s", "t")
                + condition
                + (kept.isEmpty() ? "" : " AND NOT (" + bench.differ("s", "t", kept) + ")");
        return set.isEmpty() ? 0 : session.execute(bench.dialect().update(bench.relation(), set, stage, matches));
    }

    /** The children that were to go have gone already. */
    private long deleteWhere(String gone) {
        for (Relation.ForeignKey key : bench.relation().references()) {
            if (key.cascades()
                    && session.any(Sql.name(key.child()) + " c WHERE (" + Sql.names("c", key.childColumns())
                            + ") IN (SELECT " + Sql.names("t", key.parentColumns()) + " FROM "
                            + bench.relation().sql() + " t WHERE " + gone + ")")) {
                throw new RefusedException("a delete would cascade to " + key.child());
            }
        }
        return session.execute(bench.deleteFrom() + " WHERE " + gone);
    }

    /** For a FROM: the staged rows for which no row {@code t} of the table meets a condition. */
    private String lacking(String condition) {
        return stage + " s WHERE NOT EXISTS (SELECT 1 FROM " + bench.relation().sql() + " t WHERE " + condition + ")";
    }

    private void empty(long staged) {
        deadRows = bench.dialect().empty(session, stage, deadRows + staged);
    }
}
