package dev.millrace.file;

import static dev.millrace.file.Read.row;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.sdk.schema.DataType;
import dev.millrace.sdk.schema.Table;
import dev.millrace.sdk.state.Mode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Parquet against DuckDB, which shares no code with us. */
class ParquetTest {
    @TempDir
    Path folder;

    private static List<List<String>> duck(String sql) throws SQLException {
        List<List<String>> rows = new ArrayList<>();
        try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = connection.createStatement()) {
            if (statement.execute(sql)) {
                ResultSet result = statement.getResultSet();
                while (result.next()) {
                    List<String> row = new ArrayList<>();
                    for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                        row.add(result.getString(column));
                    }
                    rows.add(row);
                }
            }
        }
        return rows;
    }

    private Path written(String query, String options) throws SQLException {
        Path file = folder.resolve("data.parquet");
        duck("COPY (" + query + ") TO '" + file + "' (FORMAT parquet" + options + ")");
        return file;
    }

    @Test
    void everyTypeArrivesExactly() throws SQLException {
        Read read = new Read(written("""
                SELECT true AS b, 255::UTINYINT AS u8, 4294967295::UINTEGER AS u32, 18446744073709551615::UBIGINT AS u64, 0.1::FLOAT AS f,
                       (-0.05)::DECIMAL(9,2) AS d, (-12345678901234567890.123456789)::DECIMAL(38,9) AS wide, DATE '0001-01-01' AS day,
                       TIME '23:59:59.999999' AS t, TIMESTAMP_MS '1969-12-31 23:59:59.5' AS ms, TIMESTAMPTZ '2026-01-31 10:00:00+02' AS tz,
                       'infinity'::TIMESTAMP AS inf, UUID '123e4567-e89b-12d3-a456-426614174000' AS id, '\\x00\\xFF'::BLOB AS bytes, 'é𝄞' AS s""", "")).run();

        assertThat(read.table.types())
                .extracting(DataType::toString)
                .containsExactly(
                        "boolean",
                        "int16",
                        "int64",
                        "decimal(20,0)",
                        "float",
                        "decimal(9,2)",
                        "decimal(38,9)",
                        "date",
                        "time",
                        "timestamp",
                        "timestamptz",
                        "timestamp",
                        "uuid",
                        "binary",
                        "text");
        assertThat(read.rows)
                .containsExactly(row(
                        "true",
                        "255",
                        "4294967295",
                        "18446744073709551615",
                        "0.1",
                        "-0.05",
                        "-12345678901234567890.123456789",
                        "0001-01-01",
                        "23:59:59.999999",
                        "1969-12-31 23:59:59.5",
                        "2026-01-31 08:00:00+00:00",
                        "infinity",
                        "123e4567-e89b-12d3-a456-426614174000",
                        "\\x00ff",
                        "é𝄞"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"uncompressed", "snappy", "gzip", "zstd", "lz4_raw", "brotli", "zstd, PARQUET_VERSION v2"})
    void everyCodecAndEncodingGivesTheSameRowsInOrder(String codec) throws SQLException {
        String query =
                "SELECT i, CASE WHEN i % 7 > 0 THEN 'city ' || i % 5 END AS city, md5(i::TEXT) AS hash, i + 0.5::DOUBLE AS half FROM range(10000) t(i)";
        Read read = new Read(written(query, ", ROW_GROUP_SIZE 2048, COMPRESSION " + codec)).run();

        assertThat(read.scan.splits().count()).isGreaterThan(1);
        assertThat(read.rows).isEqualTo(duck(query));
    }

    @Test
    void listsStructsAndMapsAreJson() throws SQLException {
        Read read = new Read(written("""
                SELECT * FROM (VALUES ([[1, NULL], [], NULL], {'a': 'x"', 'b': [{'c': DATE '2026-01-31'}]}, MAP {1: [true], 2: NULL}),
                                      ([], {'a': NULL, 'b': NULL}, MAP {}), (NULL, NULL, NULL)) t(l, s, m)""", "")).run();

        assertThat(read.rows)
                .containsExactly(
                        row(
                                "[[1,null],[],null]",
                                "{\"a\":\"x\\\"\",\"b\":[{\"c\":\"2026-01-31\"}]}",
                                "{\"1\":[true],\"2\":null}"),
                        row("[]", "{\"a\":null,\"b\":null}", "{}"),
                        row(null, null, null));
    }

    @Test
    void nanosecondsAreNeverRoundedAway() throws SQLException {
        Path file = written(
                "SELECT unnest([TIMESTAMP_NS '2026-01-31 10:00:00.000001', TIMESTAMP_NS '2026-01-31 10:00:00.000000001']) AS at",
                "");
        Read read = new Read(file).run();

        assertThat(read.column(0)).containsExactly("2026-01-31 10:00:00.000001");
        assertThat(read.rejects).extracting(Read.Rejected::raw).containsExactly("2026-01-31T10:00:00.000000001");
        assertThat(read.notices()).contains("as-text=true");
        assertThat(new Read(file).with("at.as-text", "true").run().column(0)).endsWith("2026-01-31T10:00:00.000000001");
    }

    @ParameterizedTest
    @ValueSource(strings = {"snappy", "zstd", "gzip", "none"})
    void anIndependentReaderReadsWhatWeWrite(String codec) throws SQLException {
        Table table = Write.typed(
                "boolean",
                "int16",
                "int64",
                "double",
                "decimal(9,2)",
                "decimal(38,9)",
                "decimal",
                "date",
                "time",
                "timestamp",
                "uuid",
                "text");
        List<String> values = row(
                "true",
                "-7",
                "-9223372036854775808",
                "0.1",
                "-0.05",
                "-12345678901234567890.123456789",
                "1.50",
                "1582-10-10",
                "23:59:59.5",
                "2023-03-12 02:30:00",
                "123e4567-e89b-12d3-a456-426614174000",
                "");
        Path file = folder.resolve("out.parquet");
        new Write(file.toString(), new MemoryState(), "flow", table, Mode.MIRROR, Map.of("codec", codec))
                .addAll(List.of(values, row(new String[values.size()]), values))
                .publish();

        assertThat(duck("SELECT COLUMNS(*)::TEXT FROM '" + file + "'"))
                .containsExactly(values, row(new String[values.size()]), values);
        assertThat(duck("SELECT count(*) FROM '" + file + "' WHERE c1 = -7 AND c4 < 0 AND c7 < DATE '1600-01-01'"))
                .containsExactly(row("2"));
    }

    @Test
    void aFileThatIsCutShortOrDamagedIsRefused() throws IOException {
        Path file = folder.resolve("out.parquet");
        new Write(file, new MemoryState(), Write.texts("a"), Mode.MIRROR)
                .add("some text to damage")
                .publish();
        byte[] bytes = Files.readAllBytes(file);

        assertThatThrownBy(() -> new Read(Read.save(file, Arrays.copyOf(bytes, bytes.length - 1))).run())
                .hasMessageContaining("cut short");
        bytes[new String(bytes, ISO_8859_1).indexOf("damage")] = 'D';
        assertThatThrownBy(() -> new Read(Read.save(file, bytes)).run()).hasMessageContaining("checksum");
    }
}
