package dev.millrace.sql.generic.load;

import static dev.millrace.sql.generic.load.StageColumns.KEEP;
import static dev.millrace.sql.generic.load.StageColumns.PLACE;

import dev.millrace.sql.difference.Stage;
import dev.millrace.sql.generic.value.Cell;
import dev.millrace.sql.generic.value.Queries;
import dev.millrace.sql.jdbc.Sql;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.ObjIntConsumer;

/** The rows of a table that rejects would have replaced, each named by a digest. A replay may replace only those. */
record Overwritten(Bench bench) {
    /** Those under the keys of rejected rows and of some refused ones; none if any may be newer than its reject. */
    Set<String> find(BitSet refused) {
        String rejected = Stage.isReject("s");
        Set<String> digests = new HashSet<>();
        if (!bench.session.any(bench.stage + " s JOIN " + bench.stage + " o ON " + bench.sameKey("s", "o") + " WHERE "
                + rejected + " AND o." + KEEP + " IS NULL")) {
            digest(rejected, (digest, place) -> digests.add(digest));
            Bench.inPages(refused, page -> digest(Bench.at(page), (digest, place) -> digests.add(digest)));
        }
        return digests;
    }

    /** Those of some staged rows that would replace any row but these. */
    BitSet allBut(Set<String> replaceable, BitSet changed) {
        BitSet others = new BitSet();
        Bench.inPages(
                changed,
                page -> digest(Bench.at(page), (digest, place) -> others.set(place, !replaceable.contains(digest))));
        return others;
    }

    private void digest(String condition, ObjIntConsumer<String> consumer) {
        List<Cell> cells = bench.storedCells(bench.storedColumns());
        Queries.forEach(
                bench.session,
                "SELECT s." + PLACE + ", " + Sql.names("t", bench.storedColumns()) + " FROM " + bench.joined()
                        + " WHERE " + condition,
                row -> {
                    int place = row.getInt(1);
                    consumer.accept("row1:" + Cell.digest(cells, Cell.readAll(cells, row, 2)), place);
                });
    }
}
