package dev.millrace.file;

import static dev.millrace.file.Read.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.millrace.sdk.error.UsageException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The options that say how values are written. */
class FormatOptionsTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "date-format|yyyymmdd|20260304|date|2026-03-04",
                "date-format|YYYY-DD-MM|2026-03-04|date|2026-04-03",
                "date-format|%d%b%Y|04MAR2026|date|2026-03-04",
                "date-format|mm/dd/yyyy|03/04/2026|date|2026-03-04",
                "date-format|dd.mm.yy hh.mm|4.3.26 9.05|timestamp|2026-03-04 09:05:00",
                "date-format|%Y%m%d%H%M%S|20260304090507|timestamp|2026-03-04 09:05:07",
                "date-format|dd/MMM/yyyy:HH:mm:ss Z|04/Mar/2026:09:05:07 +0100|timestamptz|2026-03-04 08:05:07+00:00",
                "date-format|yyyy-MM-dd'T'HH.mm.ss.SSS|2026-03-04T09.05.07.250|timestamp|2026-03-04 09:05:07.25",
                "date-format|epoch-millis|1772615107250|timestamptz|2026-03-04 09:05:07.25+00:00",
                "time-format|h:mm am/pm|9:05 PM|time|21:05:00",
                "time-format|HHmmss|090507|time|09:05:07",
                "number-format|$#,##0.00|($1,234.50)|decimal(15,2)|-1234.50",
                "number-format|#.##0,00 €|1.234,50 €|decimal(15,2)|1234.50",
                "number-format|#,##0|1,234|int64|1234",
                "number-format|$#,###,##0|$999,000|int64|999000",
                "number-format|#.##0|1.234|int64|1234",
                "number-format|0.###|1.234|decimal(15,3)|1.234",
                "number-format|0.000|1.234|decimal(15,3)|1.234",
                "number-format|# ##0,000|1 000,234|decimal(15,3)|1000.234",
                "number-format|0.0%|12.5%|decimal(15,1)|12.5",
                "decimal|,|1,234|decimal(15,3)|1.234"
            })
    void aColumnIsReadInItsOwnFormatAndOthersAreLeftAlone(
            String option, String format, String written, String type, String value) {
        Read read = Read.of(folder, "v\tother\n" + written + "\t0E0\n")
                .with("V." + option, format)
                .run();

        assertThat(read.types()).containsExactly("v " + type, "other text");
        assertThat(read.rows).containsExactly(row(value, "0E0"));
    }

    @Test
    void aValueThatBreaksItsColumnsOwnFormatIsRejectedRatherThanMakingItText() {
        Read read = Read.of(
                        folder,
                        "day;n;packed\n03/04/2026;1,5;20260131\n31/02/2026;2;20260131\n04/04/2026;x;20260131\n05/04/2026;3;2026-01-31\n")
                .with("day.date-format", "dd/mm/yyyy")
                .with("n.decimal", ",")
                .with("packed.date-format", "yyyymmdd")
                .run();

        assertThat(read.rows).containsExactly(row("2026-04-03", "1.5", "2026-01-31"));
        assertThat(read.rejects).extracting(Read.Rejected::line).containsExactly(3L, 4L, 5L);
    }

    @Test
    void aFormatForTheWholeFileAppliesToTheColumnsThatFitIt() {
        Read read = Read.of(folder, "id,day,iso\n7,20260131,2026-02-01\n")
                .with("date-format", "yyyymmdd")
                .run();

        assertThat(read.types()).containsExactly("id int64", "day date", "iso date");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "v.number-format|#.###|decimal",
                "v.number-format|0,000|decimal",
                "date-format|epoch-seconds|COLUMN.",
                "encoding|x-JISAutoDetect|encoding"
            })
    void anOptionThatLeavesItsMeaningOpenIsRefused(String option, String value, String remedy) {
        assertThatThrownBy(
                        () -> Read.of(folder, "v\n1.234\n").with(option, value).run())
                .isInstanceOf(UsageException.class)
                .hasMessageContaining(remedy);
    }

    @Test
    void aNotationIsNotDecidedByWhatTheSampleHappensToHold() {
        String odd = "1\t1.250\n1\t2.75\n";
        Read commas = Read.of(folder, "id\tw\n" + "1\t7,5\n".repeat(30_000) + odd + "1\t7,5\n".repeat(70_000))
                .run();
        assertThat(commas.column(1).subList(30_000, 30_002)).containsExactly("1.250", "2.75");

        Read whole = Read.of(
                        folder,
                        "id\tw\n" + "1\t7\n".repeat(30_000) + odd.replace("2.75", "2,75") + "1\t7\n".repeat(70_000))
                .declaring("decimal")
                .run();
        assertThat(whole.column(1).subList(30_000, 30_002)).containsExactly("1250", "2.75");
    }

    @Test
    void aValueThatIsNoNumberOrDateLeavesTheNotationOfTheOthersInADeclaredColumnAlone() {
        Read numbers = Read.of(folder, "w\tx\n1.234\t1\nn/a\t1\n2,50\t1\n")
                .declaring("decimal")
                .run();
        assertThat(numbers.column(0)).containsExactly("1234", "2.50");
        assertThat(numbers.notices()).contains("decimal=,");

        assertThat(Read.of(folder, "d\n03/04/2026\nsoon\n13/04/2026\n")
                        .declaring("date")
                        .run()
                        .column(0))
                .containsExactly("2026-04-03", "2026-04-13");
        assertThat(Read.of(folder, "w\tx\n2.5\t1\n1.234\t1\n1,5\t1\n")
                        .declaring("decimal")
                        .run()
                        .column(0))
                .containsExactly("2.5");
        assertThat(Read.of(folder, "w\tx\n2.5\t1\n1.234\t1\n")
                        .with("w.decimal", ",")
                        .run()
                        .column(0))
                .containsExactly("1234");
    }

    @Test
    void severalWordsMayStandForNullAndAColumnMayHaveItsOwn() {
        Read read = Read.of(folder, "n,country\n1,NA\nNA,-\nn/a,DE\n")
                .with("null", "NA,n/a")
                .with("country.null", "-")
                .run();

        assertThat(read.rows).containsExactly(row("1", "NA"), row(null, null), row(null, "DE"));
    }

    @Test
    void whatWasDetectedReadsTheFileTheSameWithNothingLeftToGuess() {
        String content = "Stock report\n\nsku; price; day\n007; 1.234,50; 31.01.2026\n008; 2,00; 01.02.2026\n";
        Read guessed = Read.of(folder, content).run();
        Read told = Read.of(folder, content);
        guessed.detected.forEach(told::with);

        assertThat(guessed.detected)
                .containsEntry("delimiter", "semicolon")
                .containsEntry("skip", "2")
                .containsEntry("price.decimal", ",");
        assertThat(told.outcome()).isEqualTo(guessed.outcome());
        assertThat(told.notices()).isEmpty();
    }

    @Test
    void anOptionThatNamesNothingIsRefused() {
        assertThatThrownBy(() ->
                        Read.of(folder, "price\n1\n").with("prize.decimal", ",").run())
                .hasMessageContaining("Did you mean price?");
        assertThatThrownBy(() ->
                        Read.of(folder, "price\n1\n").with("price.decimel", ",").run())
                .hasMessageContaining("Did you mean decimal?");
        assertThatThrownBy(
                        () -> Read.of(folder, "price\n1\n").with("sheet", "1").run())
                .hasMessageContaining("does not apply");
    }

    @Test
    void fixedFieldsAreCountedInCharactersAndLoseTheirPadding() {
        Read read = Read.of(
                        folder,
                        "data.txt",
                        "id name   price\r\n  1Zoë      1.50\r\n\r\n 22a b\r\n333toolong 2.50 x\r\n")
                .with("widths", "3,7,6")
                .run();

        assertThat(read.types()).containsExactly("id int64", "name text", "price decimal(15,2)");
        assertThat(read.rows).containsExactly(row("1", "Zoë", "1.50"), row("22", "a b", null));
        assertThat(read.rejects)
                .extracting(Read.Rejected::line, Read.Rejected::terminator)
                .containsExactly(tuple(5L, "\r\n"));
        assertThat(Read.of(folder, "data.txt", "007x\n")
                        .with("widths", "code:3,flag:1")
                        .run()
                        .rows)
                .containsExactly(row("007", "x"));
    }
}
