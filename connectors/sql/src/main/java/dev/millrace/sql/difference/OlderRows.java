package dev.millrace.sql.difference;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.millrace.sdk.batch.RawRecord;
import dev.millrace.sdk.internal.Lists;
import dev.millrace.sdk.target.ExistingTable;
import dev.millrace.sdk.target.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a table that rejects would have replaced, each named by a digest of its values. A replay may replace only
 * those, since anything else under the key, even from the application, came later.
 */
final class OlderRows {
    private static final int LOCATORS_PER_STATEMENT = 500;

    private OlderRows() {}

    /** The rows that still differ from the stage once it has been applied; none if any may be newer than its reject. */
    static Set<String> find(Workbench bench) {
        String stage = bench.stage().sql();
        boolean overtaken = bench.session()
                .any(stage + " k JOIN " + stage + " s ON " + bench.sameKey("k", "s") + " WHERE " + Stage.isReject("k")
                        + " AND s." + Stage.KEEP + " IS NULL");
        return overtaken
                ? Set.of()
                : differing(bench).stream().map(Map.Entry::getValue).collect(Collectors.toSet());
    }

    /** Takes out of the stage, and refuses, the rows that would replace any but these. */
    static List<Refusal> protectAllBut(Set<String> replaceable, Workbench bench) {
        List<String> locators = differing(bench).stream()
                .filter(row -> !replaceable.contains(row.getValue()))
                .map(row -> row.getKey().toString())
                .toList();
        List<Refusal> refusals = new ArrayList<>();
        for (List<String> page : Lists.pages(locators, LOCATORS_PER_STATEMENT)) {
            String among =
                    "s." + Stage.KEEP + " IS NULL AND s." + Stage.LOCATOR + " IN (" + String.join(", ", page) + ")";
            refusals.addAll(bench.refusals(bench.stage().sql() + " s WHERE " + among, Refusal.KEY_TAKEN));
            bench.unstage(among);
        }
        return refusals;
    }

    private static String wholeRow(Workbench bench) {
        ExistingTable existing = bench.request().existing();
        return existing == null || !bench.dialect().rowAddress().isEmpty()
                ? "t.*"
                : bench.dialect()
                        .compact(bench.identities("t", existing.table().columns()))
                        .get(0);
    }

    /** The locator of each staged row that the table has otherwise, with the digest of the table's row. */
    private static List<Map.Entry<Long, String>> differing(Workbench bench) {
        return bench.session()
                .query(
                        "SELECT s." + Stage.LOCATOR + ", " + wholeRow(bench) + " FROM "
                                + bench.stage().sql() + " s JOIN "
                                + bench.relation().sql() + " t ON " + bench.sameKey("s", "t") + " WHERE "
                                + Stage.isReject("s") + " OR s." + Stage.KEEP + " IS NULL AND "
                                + bench.differ("s", "t", bench.table().columns()),
                        row -> {
                            List<@Nullable String> values = new ArrayList<>();
                            for (int column = 2; column <= row.getMetaData().getColumnCount(); column++) {
                                byte[] value = row.getBytes(column);
                                values.add(value == null ? null : new String(value, ISO_8859_1));
                            }
                            return Map.entry(
                                    row.getLong(1),
                                    "row1:"
                                            + UUID.nameUUIDFromBytes(
                                                    RawRecord.line(values).getBytes(ISO_8859_1)));
                        });
    }
}
