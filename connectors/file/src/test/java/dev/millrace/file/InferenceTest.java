package dev.millrace.file;

import static dev.millrace.file.Read.row;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.DataType;
import dev.millrace.sdk.schema.Kind;
import dev.millrace.sdk.schema.Typing;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class InferenceTest {
    @TempDir
    Path folder;

    /** A file with one column, whose values are given with "|" between them. */
    private Read column(String values) {
        return Read.of(folder, "v\n\"" + values.replace("|", "\"\n\"") + "\"\n");
    }

    /** A file too large to be sampled whole, with one odd value where no probe looks. */
    private Read large(String usual, String odd) {
        return Read.of(
                folder,
                "id,v\n" + ("1," + usual + "\n").repeat(10_000) + "2," + odd + "\n"
                        + ("3," + usual + "\n").repeat(300_000));
    }

    @ParameterizedTest
    @CsvSource({
        "true|FALSE|True, BOOLEAN, -1, -1",
        "0|-7|9223372036854775807|-9223372036854775808, INT64, -1, -1",
        "1.50|-0.25|1234567890123.00, DECIMAL, 15, 2",
        "1.5|2.25|100|3.0|0.000123456789012345, DECIMAL, 15, -1",
        "1.50|2.5, DECIMAL, -1, -1",
        "12345678901234.00|1.00, DECIMAL, -1, -1",
        "1|9223372036854775808, DECIMAL, -1, -1",
        "1234567890123456|0.5, DECIMAL, -1, -1",
        "0001-01-01|2024-02-29, DATE, -1, -1",
        "00:00:00|23:59:59.999999, TIME, -1, -1",
        "2023-03-12 02:30:00|1582-10-10T12:00, TIMESTAMP, -1, -1",
        "2026-01-31T10:00:00Z|2026-01-31 10:00:00.5+05:30, TIMESTAMPTZ, -1, -1",
        "123e4567-e89b-12d3-a456-426614174000, UUID, -1, -1"
    })
    void aColumnGetsTheNarrowestTypeThatKeepsEveryValue(String values, Kind kind, int size, int scale) {
        Read read = column(values).run();

        assertThat(read.table.columns())
                .containsExactly(new Column("v", new DataType(kind, size, scale), Typing.INFERRED));
        assertThat(read.rows).hasSize(values.split("\\|").length);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "00731|90210",
                "+49170",
                "-0",
                "-0.00",
                "0E0",
                "1e5",
                "05-11",
                "1.",
                ".5",
                " 1",
                "1 ",
                "-",
                "NaN",
                "t|f",
                "yes|no",
                "true|1",
                "12:30",
                "2026-02-30",
                "infinity",
                "2026-01-31|2026-01-31 10:00:00",
                "2026-01-31 24:00:00",
                "2026-01-31 10:00:00.1234567",
                "2026-01-31 10:00:00|2026-01-31 10:00:00Z",
                "{}",
                "1.2.3",
                "192.168.100.200",
                "123E4567-E89B-12D3-A456-426614174000",
                "123e4567e89b12d3a456426614174000",
                "1,5|2.5",
                "1,23,4"
            })
    void valuesThatATypeWouldChangeStayText(String values) {
        Read read = column(values).run();

        assertThat(read.table.types()).containsExactly(DataType.TEXT);
        assertThat(read.column(0)).containsExactly(values.split("\\|"));
    }

    @Test
    void aColumnWithNoValueHasAnUnknownType() {
        assertThat(Read.of(folder, "a,b\n1,\n").run().table.columns().get(1))
                .isEqualTo(new Column("b", DataType.TEXT, Typing.UNKNOWN));
    }

    @ParameterizedTest
    @CsvSource({
        "7,007,text",
        "7,1e2,text",
        "7,7.5,decimal",
        "1.50,1.5,decimal",
        "true,t,text",
        "7,99999999999999999999,decimal"
    })
    void aLaterValueThatDoesNotFitTheGuessWidensTheColumn(String usual, String odd, String type) {
        Read read = large(usual, odd).run();

        assertThat(read.restarted).isTrue();
        assertThat(read.table.types().get(1)).hasToString(type);
        assertThat(read.rows).hasSize(310_001);
        assertThat(read.rows.get(10_000)).isEqualTo(row("2", odd));
    }

    @Test
    void theSampleReachesTheEndOfTheFileAndIsNotFooledByLinesInsideQuotes() {
        String rows = "1,\"first\nx,looks like a record\ny,last\"\n".repeat(20_000);

        assertThat(Read.of(folder, "id,v\n" + rows).run().table.types().get(0).kind())
                .isEqualTo(Kind.INT64);
        Read read =
                Read.of(folder, "id,v\n" + "1,x\n".repeat(100_000) + "z,x\n").run();
        assertThat(read.table.types().get(0)).isEqualTo(DataType.TEXT);
        assertThat(read.restarted).isFalse();
    }

    @Test
    void aColumnMadeForAnEarlierFileTakesANarrowerOne() {
        Read read = column("1.50|2.00")
                .asking(new Column("v", DataType.decimal(15, DataType.ANY), Typing.INFERRED))
                .run();

        assertThat(read.column(0)).containsExactly("1.50", "2.00");
    }

    @Test
    void aDeclaredColumnReadsLenientlyAndRejectsWhatDoesNotFit() {
        Read read = column("007| +8|1e2||x|40000").declaring("int16").run();

        assertThat(read.column(0)).containsExactly("7", "8", "100", null);
        assertThat(read.rejects)
                .extracting(Read.Rejected::reason)
                .containsExactly(
                        "column v: \"x\" is not a whole number", "column v: \"40000\" is out of range for int16");
    }

    @Test
    void aColumnAskedForAsTextGetsTheFilesOwnText() {
        assertThat(column("TRUE|False").declaring("text").run().column(0)).containsExactly("TRUE", "False");
        assertThat(column("1.234,5").declaring("text").run().column(0)).containsExactly("1.234,5");
    }

    @Test
    void aTimestampWithoutAZoneNeedsTheOptionAndMustHappenExactlyOnce() {
        String values = "2026-07-01 12:00:00|2026-03-29 02:30:00|2026-10-25 02:30:00|2026-07-01 12:00:00Z";

        assertThat(column(values).declaring("timestamptz").run().rejects)
                .hasSize(3)
                .allMatch(reject -> reject.reason().contains("timezone="));
        Read read = column(values)
                .declaring("timestamptz")
                .with("timezone", "Europe/Berlin")
                .run();
        assertThat(read.column(0)).containsExactly("2026-07-01 10:00:00+00:00", "2026-07-01 12:00:00+00:00");
        assertThat(read.rejects.get(0).reason()).contains("never happens in Europe/Berlin");
        assertThat(read.rejects.get(1).reason()).contains("happens twice");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '=',
            quoteCharacter = '`',
            value = {
                "1,50|-20,75 = 1.50|-20.75",
                "1.234,5|7 = 1234.5|7",
                "1,234.50|0.25 = 1234.50|0.25",
                "1,234|1,234,567 = 1234|1234567",
                "1\u00a0234,5|1'000,5 = 1234.5|1000.5",
                "0,125|1,234 = 0.125|1.234",
                "03/04/2026|13/04/2026 = 2026-04-03|2026-04-13",
                "3/4/2026|4/13/2026 = 2026-03-04|2026-04-13",
                "31.01.2026 9:05 = 2026-01-31 09:05:00",
                "1/31/2026 12:05:09 AM|1/31/2026 1:00 pm = 2026-01-31 00:05:09|2026-01-31 13:00:00",
                "2026/1/2 = 2026-01-02",
                "4 March 2026|05-Sept-2026 = 2026-03-04|2026-09-05",
                "Mar 4, 2026 = 2026-03-04"
            })
    void regionalSpellingsAreReadWhereTheValuesDecideThem(String written, String meant) {
        Read read = column(written).run();

        assertThat(read.column(0)).containsExactly(meant.split("\\|"));
        assertThat(read.table.types().get(0).kind()).isNotEqualTo(Kind.TEXT);
        assertThat(read.notices()).contains("the only notation");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {
                "1,234; decimal; ,; 1.234",
                "1,234; decimal; .; 1234",
                "03/04/2026; date-format; dd/mm/yyyy; 2026-04-03",
                "03/04/2026; date-format; mm/dd/yyyy; 2026-03-04",
                "4/13/26; date-format; mm/dd/yy; 2026-04-13"
            })
    void anAmbiguousSpellingStaysTextUntilAnOptionSettlesIt(String written, String option, String value, String meant) {
        Read read = column(written).run();

        assertThat(read.column(0)).containsExactly(written);
        assertThat(read.notices()).contains("--from " + option + "=" + value);
        assertThat(column(written).with(option, value).run().column(0)).containsExactly(meant);
    }

    @Test
    void theOneRowThatTellsDayFromMonthIsFoundOutsideTheSample() {
        assertThat(large("03/04/2026", "13/04/2026").run().rows.get(0)).isEqualTo(row("1", "2026-04-03"));
    }

    @Test
    void aPointAmongDecimalCommasIsNotTakenForADecimalPoint() {
        String content = "count;share\n1.234;0,5\n987;1,5\n";

        assertThat(Read.of(folder, content).run().table.types().get(0)).isEqualTo(DataType.TEXT);
        assertThat(Read.of(folder, content).declaring("decimal").run().rejects)
                .singleElement()
                .matches(reject -> reject.reason().contains("decimal=,"));
        assertThat(Read.of(folder, content).with("decimal", ",").run().column(0))
                .containsExactly("1234", "987");
        assertThat(Read.of(folder, "weight;price\n1.234;9.99\n")
                        .run()
                        .table
                        .types()
                        .get(0))
                .isEqualTo(DataType.decimal(15, 3));
    }

    @Test
    void aRejectNamesTheOptionThatWouldReadIt() {
        assertThat(column("20,70|1.5").declaring("decimal").run().rejects.get(0).reason())
                .endsWith("--from decimal=, would read it");
        assertThat(column("20,70|-")
                        .declaring("decimal")
                        .with("decimal", ",")
                        .run()
                        .column(0))
                .containsExactly("20.70");
    }
}
