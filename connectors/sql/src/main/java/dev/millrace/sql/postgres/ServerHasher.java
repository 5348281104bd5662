package dev.millrace.sql.postgres;

import static java.util.stream.Collectors.joining;

import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.source.Emitter;
import dev.millrace.sdk.source.RowHasher;
import dev.millrace.sdk.source.Split;
import dev.millrace.sql.hashing.CommonText;
import dev.millrace.sql.hashing.HashSums;
import dev.millrace.sql.jdbc.Session;
import dev.millrace.sql.jdbc.Sql;
import dev.millrace.sql.postgres.catalog.CatalogColumn;
import dev.millrace.sql.postgres.copy.BinaryDecoder;
import dev.millrace.sql.postgres.copy.CopyReader;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * Has the server hash rows.
 *
 * @param bytes spells an expression for a row's bytes, given the salt
 */
record ServerHasher(PostgresScan scan, Supplier<Session> readers, String scheme, UnaryOperator<String> bytes)
        implements RowHasher {
    /**
     * Hashes a row's binary form, which owes nothing to a collation or a setting. It names the columns' types, so those
     * must be built-in ones, which have fixed numbers.
     */
    static ServerHasher ofBinary(PostgresScan scan, Supplier<Session> readers, List<CatalogColumn> columns) {
        String values = columns.stream()
                .map(each -> switch (each.column().type().kind()) {
                    case JSON, NATIVE -> BinaryDecoder.expression(each.column());
                    default -> Sql.name(each.column().name()) + "::" + each.looseDeclaration();
                })
                .collect(joining(", "));
        return new ServerHasher(
                scan, readers, scan.forms(), salt -> "'\\x" + salt + "'::bytea || record_send(ROW(" + values + "))");
    }

    static ServerHasher ofText(PostgresScan scan, Supplier<Session> readers, List<CatalogColumn> columns) {
        List<CommonText> texts =
                columns.stream().map(each -> text(each.column())).toList();
        String values = texts.stream()
                .map(text -> ", (" + text.sql() + ") COLLATE \"C\"")
                .collect(joining());
        return new ServerHasher(
                scan,
                readers,
                CommonText.scheme(texts),
                salt -> "convert_to(array_to_string(ARRAY['" + salt + "'" + values + "], ',', ''), 'UTF8')");
    }

    @Override
    public void sum(Split split, Seed seed, Totals totals) {
        try (Session session = readers.get()) {
            HashSums.add(
                    session,
                    "SELECT " + hash(seed) + " AS hash FROM " + scan.rowsOf(split) + " OFFSET 0",
                    ServerHasher::part,
                    seed,
                    totals);
        }
    }

    @Override
    public void read(Split split, Seed seed, BitSet buckets, Emitter emitter) {
        String map = HexFormat.of().formatHex(Arrays.copyOf(buckets.toByteArray(), seed.buckets() / Byte.SIZE + 1));
        String bucket = HashSums.bucket(hash(seed), ServerHasher::part, seed);
        scan.read(
                split,
                " AND get_bit('\\x" + map + "'::bytea, " + bucket + "::int) = 1",
                CopyReader.RowFilter.ALL,
                emitter);
    }

    @Override
    public void download(int count) {
        try (Session session = readers.get()) {
            session.query(
                    "SELECT repeat(repeat('x', 1024), 16) FROM generate_series(1, " + (count >> 14) + ")", row -> true);
        }
    }

    private String hash(Seed seed) {
        return "sha256(" + bytes.apply(seed.salt()) + ")";
    }

    private static String part(String hash, int offset, int count) {
        return "('x' || encode(substr(" + hash + ", " + (offset + 1) + ", " + count + "), 'hex'))::bit("
                + count * Byte.SIZE + ")::bigint";
    }

    private static CommonText text(Column column) {
        String name = Sql.name(column.name());
        return switch (column.type().kind()) {
            case BOOLEAN -> new CommonText(CommonText.number(column.type()), name + "::boolean::int::text");
            case INT16, INT32, INT64, DECIMAL -> new CommonText(CommonText.number(column.type()), name + "::text");
            case FLOAT -> new CommonText(CommonText.FLOAT, name + "::float8::text");
            case DOUBLE -> new CommonText(CommonText.DOUBLE, name + "::text");
            case DATE -> new CommonText(CommonText.DATE, name + "::text");
            case TIME -> new CommonText(CommonText.TIME, name + "::text");
            case TIMESTAMP -> new CommonText(CommonText.TIMESTAMP, name + "::text");
            case TIMESTAMPTZ -> new CommonText(CommonText.INSTANT, "(" + name + " AT TIME ZONE 'UTC')::text");
            case BINARY -> new CommonText(CommonText.BYTES, "'x' || encode(" + name + ", 'hex')");
            case UUID -> new CommonText(CommonText.TEXT, "'36:' || " + name + "::text");
            // A cast to text would drop the padding of a char(n), and one to bpchar keeps any.
            case TEXT -> counted("textin(bpcharout(" + name + "::bpchar))");
            case JSON, NATIVE -> counted(BinaryDecoder.expression(column));
        };
    }

    private static CommonText counted(String text) {
        return new CommonText(
                CommonText.TEXT, "octet_length(convert_to(" + text + ", 'UTF8'))::text || ':' || " + text);
    }
}
