package dev.millrace.sql.postgres;

import static java.util.stream.Collectors.joining;

import dev.millrace.sdk.source.Emitter;
import dev.millrace.sdk.source.RowHasher;
import dev.millrace.sdk.source.Split;
import dev.millrace.sql.jdbc.Session;
import dev.millrace.sql.jdbc.Sql;
import dev.millrace.sql.postgres.catalog.CatalogColumn;
import dev.millrace.sql.postgres.copy.BinaryDecoder;
import java.sql.ResultSet;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Hashes rows by their binary form, which has each value's exact bytes and owes nothing to a collation or a setting. */
final class PostgresHasher implements RowHasher {
    private final PostgresScan scan;
    private final Supplier<Session> readers;
    private final List<CatalogColumn> columns;

    PostgresHasher(PostgresScan scan, Supplier<Session> readers, List<CatalogColumn> columns) {
        this.scan = scan;
        this.readers = readers;
        this.columns = columns;
    }

    @Override
    public String scheme() {
        return IntStream.range(0, columns.size())
                .mapToObj(column -> scan.storedForm(column).name())
                .collect(joining("\n"));
    }

    @Override
    public void sum(Split split, Seed seed, Totals totals) {
        // OFFSET keeps the hash from being worked out again for each use.
        String query = "SELECT " + bucket("hash", seed) + ", count(*), sum(" + bits("hash", 3, 8) + "::bigint), sum("
                + bits("hash", 11, 8) + "::bigint) FROM (SELECT " + hash(seed) + " AS hash FROM " + scan.rowsOf(split)
                + " OFFSET 0) hashed GROUP BY 1";
        try (Session session = readers.get()) {
            session.query(query, totalsInto(totals));
        }
    }

    @Override
    public void read(Split split, Seed seed, BitSet buckets, Emitter emitter) {
        String map = HexFormat.of().formatHex(Arrays.copyOf(buckets.toByteArray(), seed.buckets() / Byte.SIZE + 1));
        scan.read(split, " AND get_bit('\\x" + map + "'::bytea, " + bucket(hash(seed), seed) + ") = 1", emitter);
    }

    @Override
    public void download(int bytes) {
        try (Session session = readers.get()) {
            session.query(
                    "SELECT repeat(repeat('x', 1024), 16) FROM generate_series(1, " + (bytes >> 14) + ")", row -> true);
        }
    }

    private static Session.Call<ResultSet, Boolean> totalsInto(Totals totals) {
        return row -> {
            totals.add(
                    row.getInt(1),
                    row.getLong(2),
                    row.getBigDecimal(3).longValue(),
                    row.getBigDecimal(4).longValue());
            return true;
        };
    }

    /** The binary form of a row names its columns' types, so those must be built-in ones, which have fixed numbers. */
    private String hash(Seed seed) {
        return columns.stream()
                .map(each -> switch (each.column().type().kind()) {
                    case JSON, NATIVE -> BinaryDecoder.expression(each.column());
                    default -> Sql.name(each.column().name()) + "::" + each.looseDeclaration();
                })
                .collect(joining(", ", "sha256('\\x" + seed.salt() + "'::bytea || record_send(ROW(", ")))"));
    }

    private static String bucket(String hash, Seed seed) {
        return "(" + bits(hash, 1, 2) + "::int & " + (seed.buckets() - 1) + ")";
    }

    private static String bits(String hash, int firstByte, int bytes) {
        return "('x' || encode(substr(" + hash + ", " + firstByte + ", " + bytes + "), 'hex'))::bit("
                + bytes * Byte.SIZE + ")";
    }
}
