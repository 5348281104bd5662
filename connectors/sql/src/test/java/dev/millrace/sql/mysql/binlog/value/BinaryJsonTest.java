package dev.millrace.sql.mysql.binlog.value;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.sdk.batch.ByteSink;
import java.util.HexFormat;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** MariaDB never writes this form, so these documents are put together from MySQL's description of it. */
class BinaryJsonTest {

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            `` | null
            04 02 | false
            0a ffffffffffffffff | 18446744073709551615
            0c 07 22 5c 08 0a 1f c3a9 | "\\"\\\\\\b\\n\\u001fé"
            00 0200 1d00 1200 0100 1300 0200 05 f9ff 02 1500 6b 6b32 0100 0800 0c 0700 00 | {"k": -7, "k2": [""]}
            02 0200 0e00 04 0100 07 0a00 00000100 | [true, 65536]
            03 0200 0000 1a00 0000 08 ffffffff 09 1200 0000 ffffffffffffffff | [4294967295, -1]
            0b 0000000000000840 | 3.0
            0b 9a9999999999b9bf | -0.1
            0b f64ae1c7022dc544 | 2e23
            0b 0100000000000000 | 5e-324
            0f f6 04 0402 7ecd | -1.50
            0f 0c 08 07000083 10 c4b8 19 | "2026-01-02 01:02:03.000007"
            0f 0b 08 000000ff ffffffff | "-00:00:01.000000"
            0f 0f 02 0102 | "base64:type15:AQI="
            """)
    void aDocumentIsSpelledAsMysqlSpellsIt(String hex, String text) {
        byte[] data = HexFormat.of().parseHex(hex.replace(" ", ""));
        ByteSink out = new ByteSink(8);

        BinaryJson.write(data, 0, data.length, out);

        assertThat(out).hasToString(text);
    }
}
