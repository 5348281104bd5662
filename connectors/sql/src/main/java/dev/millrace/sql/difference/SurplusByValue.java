package dev.millrace.sql.difference;

import static java.util.Objects.requireNonNull;

import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sql.jdbc.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/**
 * The surplus where a row has no address. Equal rows can then only be deleted all at once, so those that are to stay
 * are set aside and put back.
 */
final class SurplusByValue implements Surplus {
    private static final String PLACE = TableName.RESERVED_PREFIX + "place";
    private static final String WANTED = TableName.RESERVED_PREFIX + "wanted";

    private final Workbench bench;
    private final String counts;
    private final String added;
    private final String spared;
    private final List<String> stored;

    SurplusByValue(Workbench bench) {
        this.bench = bench;
        String table = bench.relation().sql();
        counts = bench.scratch(
                "counts",
                "SELECT digest, sum(theirs) AS in_stage, sum(1 - theirs) AS in_table FROM (SELECT "
                        + digest("s") + " AS digest, 1 AS theirs FROM "
                        + bench.stage().rows() + " UNION ALL SELECT " + digest("t")
                        + ", 0 FROM " + table + " t) both_sides GROUP BY digest HAVING in_stage <> in_table",
                "digest");
        String place = "row_number() OVER (PARTITION BY c.digest) AS " + PLACE;
        added = bench.scratch(
                "added",
                "SELECT locator FROM (SELECT s." + Stage.LOCATOR + " AS locator, c.in_table, " + place + " FROM "
                        + joined(bench.stage().sql(), "s", "in_stage > in_table") + ") ranked WHERE " + PLACE
                        + " > in_table",
                "locator");
        stored = requireNonNull(bench.request().existing()).table().columns().stream()
                .filter(column -> !column.generated())
                .map(Column::name)
                .collect(Collectors.toCollection(ArrayList::new));
        bench.table().columnNames().stream()
                .filter(name -> !stored.contains(name))
                .forEach(stored::add);
        spared = bench.scratch(
                "spared",
                "SELECT * FROM (SELECT " + Sql.names("t", stored) + ", c.in_stage AS " + WANTED + ", " + place
                        + " FROM " + joined(table, "t", "in_table > in_stage AND in_stage > 0") + ") ranked WHERE "
                        + PLACE + " <= " + WANTED);
    }

    @Override
    public String isNew() {
        return "s." + Stage.LOCATOR + " IN (SELECT locator FROM " + added + ")";
    }

    @Override
    public String isOld(String alias) {
        return digest(alias) + " IN (SELECT digest FROM " + counts + " WHERE in_table > in_stage)";
    }

    @Override
    public long restore(String gone) {
        return bench.session()
                .execute("INSERT INTO " + bench.relation().sql() + " (" + Sql.names(stored) + ") SELECT "
                        + Sql.names("t", stored) + " FROM " + spared + " t WHERE " + gone);
    }

    @Override
    public void drop() {
        List.of(counts, added, spared).forEach(bench::drop);
    }

    /** The rows of a table with their counts, where those meet a condition. It spares the table a scan if none does. */
    private String joined(String table, String alias, String condition) {
        return table + " " + alias + " JOIN " + counts + " c ON c.digest = " + digest(alias) + " WHERE "
                + (bench.session().any(counts + " WHERE " + condition) ? condition : "FALSE");
    }

    private String digest(String alias) {
        return bench.dialect()
                .compact(bench.identities(alias, bench.table().columns()))
                .get(0);
    }
}
