package dev.millrace.sql.difference;

import static java.util.stream.Collectors.joining;

import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.target.Refusal;
import dev.millrace.sdk.target.RepeatedKeys;
import dev.millrace.sql.jdbc.Session;
import dev.millrace.sql.jdbc.Sql;
import java.util.List;
import java.util.function.Consumer;

/** Leaves one staged row for each key: the last. */
final class Duplicates {
    private static final int EXAMPLES = 3;

    private Duplicates() {}

    /** Removes the earlier rows, and returns as refusals those that are not just older versions of the last. */
    static List<Refusal> remove(Workbench bench, Consumer<String> notices) {
        List<Column> key = bench.key().stream()
                .map(name -> bench.table().column(name).orElseThrow())
                .toList();

        if (bench.request().repeatedKeys() == RepeatedKeys.IMPOSSIBLE
                && bench.collatedKey().isEmpty()) {
            return List.of();
        }
        Session session = bench.session();
        String keys = Sql.names("s", bench.key());
        String spelling = key.stream().map(column -> bench.textOf("s", column)).collect(joining(" || ',' || "));
        List<String> examples = session.strings("SELECT min(" + spelling + ") FROM "
                + bench.stage().rows() + " GROUP BY " + keys + " HAVING count(*) > 1 LIMIT " + EXAMPLES);
        if (examples.isEmpty()) {
            return List.of();
        }
        String exact = bench.exactText(spelling);
        boolean changes = bench.request().hasChanges();
        boolean versions = changes || bench.request().repeatedKeys() == RepeatedKeys.SUPERSEDED;
        String losers = bench.scratch(
                "losers",
                "SELECT * FROM (SELECT " + bench.addressAsColumns("s")
                        + ", row_number() OVER latest AS place, " + exact + " <> first_value(" + exact
                        + ") OVER latest AS merged FROM "
                        + bench.stage().rows() + " WINDOW latest AS (PARTITION BY " + keys + " ORDER BY s."
                        + Stage.LOCATOR
                        + " DESC)) ranked WHERE place > 1",
                bench.storedAddress().split(", "));
        String among = "(" + bench.address("s") + ") IN (SELECT " + bench.storedAddress() + " FROM " + losers;
        List<Refusal> merged = bench.refusals(
                bench.stage().rows() + " AND " + among + (versions ? " WHERE merged)" : ")"),
                Complaints.indistinct(bench.key()));
        long superseded = bench.unstage(among + ")") - merged.size();
        bench.drop(losers);
        if (versions && !changes && superseded > 0) {
            notices.accept(Complaints.repeatedKeys(bench.table().name(), examples, superseded));
        }
        return merged;
    }

    /**
     * Leaves the changes that still count. A changed row is refused if the table has another row under a key that
     * differs only by collation, since the source still has that one too.
     */
    static List<Refusal> settleChanges(Workbench bench) {
        List<Refusal> refusals = List.of();
        if (!bench.collatedKey().isEmpty()) {
            String rivals = "s." + Stage.KEEP + " IS NULL AND EXISTS (SELECT 1 FROM "
                    + bench.relation().sql() + " t WHERE " + bench.sameKey("s", "t") + " AND "
                    + bench.differ("s", "t", bench.collatedKey()) + Stage.andIsLive("t", bench.request()) + " AND NOT ("
                    + bench.isAmong("t", bench.stage().sql() + " d WHERE " + Stage.isDelete("d")) + "))";
            refusals = bench.refusals(
                    bench.stage().sql() + " s WHERE " + rivals,
                    "the target cannot tell this row from another by " + String.join(", ", bench.key())
                            + ", given the key's collation");
            if (!refusals.isEmpty()) {
                bench.unstage(refusals.stream()
                        .map(row -> Long.toString(row.locator()))
                        .collect(joining(", ", "s." + Stage.LOCATOR + " IN (", ")")));
            }
        }
        bench.stage()
                .dropOvertaken(
                        bench.session(),
                        bench.request().deletes(),
                        bench.sameKey("s", "d"),
                        bench.sameSpelling("s", "d"));
        return refusals;
    }
}
