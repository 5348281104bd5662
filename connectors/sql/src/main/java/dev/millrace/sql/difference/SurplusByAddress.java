package dev.millrace.sql.difference;

import static java.util.stream.Collectors.joining;

import dev.millrace.sdk.schema.Column;
import java.util.List;
import java.util.stream.IntStream;

/** The surplus where each row has an address. */
final class SurplusByAddress implements Surplus {
    private final Workbench bench;
    private final String table;

    SurplusByAddress(Workbench bench) {
        this.bench = bench;
        table = bench.scratch("surplus", query(bench));
    }

    @Override
    public String isNew() {
        return isSurplus("s", "> 0");
    }

    @Override
    public String isOld(String alias) {
        return isSurplus(alias, "< 0");
    }

    @Override
    public long restore(String gone) {
        return 0;
    }

    @Override
    public void drop() {
        bench.drop(table);
    }

    private String isSurplus(String alias, String side) {
        return "(" + bench.address(alias) + ") IN (SELECT " + bench.storedAddress() + " FROM " + table + " WHERE side "
                + side + ")";
    }

    /** A query for each such row's address and {@code side}: 1 in the stage, and -1 in the target. */
    private static String query(Workbench bench) {
        List<Column> columns = bench.table().columns();
        List<String> staged = bench.identities("s", columns);
        String values =
                IntStream.range(0, staged.size()).mapToObj(index -> "v" + index).collect(joining(", "));
        String named = IntStream.range(0, staged.size())
                .mapToObj(index -> staged.get(index) + " AS v" + index)
                .collect(joining(", "));
        String stage = bench.stage().rows();
        String target = bench.relation().sql() + " t WHERE TRUE";
        String both = "SELECT 1 AS side, " + bench.addressAsColumns("s") + ", " + named + " FROM " + stage
                + withoutTwinIn(target, bench)
                + " UNION ALL SELECT -1, " + bench.address("t") + ", "
                + String.join(", ", bench.identities("t", columns))
                + " FROM " + target + withoutTwinIn(stage, bench);
        // Within equal rows the target's come first and the stage's last, so the unmatched ones are at either end.
        return "SELECT side, " + bench.storedAddress() + " FROM (SELECT side, " + bench.storedAddress()
                + ", row_number() OVER alike AS place, count(*) OVER alike AS copies, sum(side) OVER alike AS excess FROM ("
                + both + ") both_sides WINDOW alike AS (PARTITION BY " + values
                + " ORDER BY side ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING)) counted"
                + " WHERE place <= -excess OR place > copies - excess";
    }

    /** Equal rows at equal addresses cancel out, which spares most of an unchanged table the sort. */
    private static String withoutTwinIn(String otherSide, Workbench bench) {
        return bench.dialect().addressesFollowOrder()
                ? " AND NOT EXISTS (SELECT 1 FROM " + otherSide + " AND (" + bench.address("s") + ") = ("
                        + bench.address("t") + ") AND NOT ("
                        + bench.differ("s", "t", bench.table().columns()) + "))"
                : "";
    }
}
