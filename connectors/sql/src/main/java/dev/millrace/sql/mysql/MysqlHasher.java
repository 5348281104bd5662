package dev.millrace.sql.mysql;

import static java.util.stream.Collectors.joining;

import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.DataType;
import dev.millrace.sdk.source.Emitter;
import dev.millrace.sdk.source.RowHasher;
import dev.millrace.sdk.source.Split;
import dev.millrace.sql.hashing.CommonText;
import dev.millrace.sql.hashing.HashSums;
import dev.millrace.sql.jdbc.Sessions;
import dev.millrace.sql.mysql.catalog.Spelling;
import dev.millrace.sql.mysql.read.RowDecoder;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;

/** Has the server hash rows, in the text that other databases can make too. */
record MysqlHasher(MysqlScan scan, Sessions sessions, List<Column> columns) implements RowHasher {
    // A derived table with a limit is filled once, and not merged into the query around it.
    private static final String NO_LIMIT = " LIMIT 18446744073709551615";

    @Override
    public String scheme() {
        return CommonText.scheme(columns.stream().map(MysqlHasher::text).toList());
    }

    @Override
    public void sum(Split split, Seed seed, Totals totals) {
        String hashes = "SELECT " + hash(seed) + " AS hash FROM " + scan.rowsOf(split) + NO_LIMIT;
        scan.inSnapshot(session -> HashSums.add(session, hashes, MysqlHasher::part, seed, totals));
    }

    @Override
    public void read(Split split, Seed seed, BitSet buckets, Emitter emitter) {
        String map = IntStream.range(0, seed.buckets())
                .mapToObj(bucket -> buckets.get(bucket) ? "1" : "0")
                .collect(joining());
        scan.read(
                split,
                " AND ascii(substr(_binary '" + map + "', 1 + " + HashSums.bucket(hash(seed), MysqlHasher::part, seed)
                        + ", 1)) = ascii('1')",
                emitter);
    }

    @Override
    public void download(int bytes) {
        // In several rows, since a server may allow only small packets.
        String rows = String.join(" UNION ALL ", Collections.nCopies(bytes >> 16, "SELECT 1"));
        sessions.with(
                session -> session.query("SELECT repeat(repeat('x', 1024), 64) FROM (" + rows + ") many", row -> true));
    }

    /**
     * A text longer than {@code max_allowed_packet} becomes NULL. Such a row gets a hash that matches no other, but always
     * in the first bucket, so that it is fetched.
     */
    private String hash(Seed seed) {
        String values = columns.stream()
                .map(column -> ", ',', if(" + Spelling.name(column.name()) + " <=> NULL, _binary '', CAST("
                        + text(column).sql() + " AS BINARY))")
                .collect(joining());
        return "CONVERT(ifnull(sha2(concat(_binary '" + seed.salt() + "'" + values
                + "), 256), concat('0000', sha2(uuid(), 224))) USING latin1)";
    }

    private static String part(String hash, int offset, int bytes) {
        return "CAST(conv(substr(" + hash + ", " + (2 * offset + 1) + ", " + 2 * bytes + "), 16, 10) AS UNSIGNED)";
    }

    private static CommonText text(Column column) {
        String name = Spelling.name(column.name());
        String read = RowDecoder.expression(column);
        DataType type = column.type();
        return switch (type.kind()) {
            // Adding zero drops the zeros that a display width pads with.
            case BOOLEAN, INT16, INT32, INT64, DECIMAL -> new CommonText(CommonText.number(type), read + " + 0");
            // A float is printed with six digits, and a double with a scale is rounded to that.
            case FLOAT -> new CommonText(CommonText.FLOAT, name + " + 0e0");
            case DOUBLE -> new CommonText(CommonText.DOUBLE, name + " + 0e0");
            case DATE -> new CommonText(CommonText.DATE, name);
            case TIME -> new CommonText(CommonText.TIME, type.scale() == 0 ? name : trimmed(name));
            case TIMESTAMP -> new CommonText(CommonText.TIMESTAMP, type.scale() == 0 ? name : trimmed(name));
            case TIMESTAMPTZ ->
                new CommonText(
                        CommonText.INSTANT,
                        "if(" + read + " = 0, 'zero', "
                                + trimmed("CAST(TIMESTAMP '1970-01-01 00:00:00' + INTERVAL " + read
                                        + " MICROSECOND AS DATETIME(6))")
                                + ")");
            case BINARY -> new CommonText(CommonText.BYTES, "concat('x', lower(hex(" + name + ")))");
            case TEXT, UUID, JSON, NATIVE -> {
                String utf8 = read.equals(name) ? "CONVERT(" + name + " USING utf8mb4)" : read;
                yield new CommonText(CommonText.TEXT, "concat(length(" + utf8 + "), ':', " + utf8 + ")");
            }
        };
    }

    private static String trimmed(String withFraction) {
        return "trim(TRAILING '.' FROM trim(TRAILING '0' FROM " + withFraction + "))";
    }
}
