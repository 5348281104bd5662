package dev.millrace.sdk.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.sdk.batch.Vector;
import dev.millrace.sdk.schema.DataType;
import dev.millrace.sdk.schema.Kind;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Random;
import java.util.UUID;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TextCodecTest {
    private static final long DAY = 86_400_000_000L;

    private static DataType type(String spelling) {
        return DataType.parse(spelling).orElseThrow();
    }

    /** Parses text that is the whole array, and again between digits, which a read out of range would take in. */
    private static Vector parse(DataType type, String text) {
        Vector values = new Vector(type, 2, 0);
        byte[] alone = text.getBytes(UTF_8);
        byte[] between = ("11" + text + "11").getBytes(UTF_8);
        assertThat(TextCodec.of(type).parse(alone, 0, alone.length, values))
                .as(text)
                .isNull();
        assertThat(TextCodec.of(type).parse(between, 2, between.length - 2, values))
                .as(text)
                .isNull();
        assertThat(TextCodec.text(values, 1)).isEqualTo(TextCodec.text(values, 0));
        return values;
    }

    private static String format(Kind kind, long value) {
        Vector values = new Vector(DataType.of(kind), 1, 0);
        values.addLong(value);
        return TextCodec.text(values, 0);
    }

    private static void assertRoundTrip(Kind kind, long value) {
        assertThat(parse(DataType.of(kind), format(kind, value)).getLong(0)).isEqualTo(value);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            boolean      | ' Yes '                       | true
            boolean      | 0                             | false
            double       | 2e23                          | 2E+23
            double       | 2.82879384806159E+17          | 282879384806159000
            int16        | -32768                        | -32768
            int32        | ' +007 '                      | 7
            int64        | 7.00                          | 7
            int64        | -9223372036854775808          | -9223372036854775808
            int64        | 9223372036854775807           | 9223372036854775807
            float        | 3.4028235e38                  | 3.4028235E+38
            float        | 0.1                           | 0.1
            double       | -0.0                          | -0
            double       | 4.9e-324                      | 4.9E-324
            double       | 0.30000000000000004           | 0.30000000000000004
            double       | -inf                          | -Infinity
            double       | nan                           | NaN
            decimal      | 1.2500                        | 1.2500
            decimal      | +1.5e3                        | 1500
            decimal      | -.5                           | -0.5
            decimal      | NaN                           | NaN
            decimal(4,2) | 99.9900                       | 99.9900
            decimal(2,2) | 0.99                          | 0.99
            text(2)      | é𝄞                            | é𝄞
            binary       | \\x00Ff                       | \\x00ff
            binary       | \\x                           | \\x
            uuid         | 123E4567E89B12D3A456426614174000 | 123e4567-e89b-12d3-a456-426614174000
            date         | 0044-03-15 BC                 | 0044-03-15 BC
            date         | 12000-06-01 00:00             | 12000-06-01
            date         | -infinity                     | -infinity
            time         | 24:00                         | 24:00:00
            time(3)      | 01:02:03.120000000            | 01:02:03.12
            timestamp    | 1582-10-10T12:00:00           | 1582-10-10 12:00:00
            timestamp    | 2023-03-12 02:30              | 2023-03-12 02:30:00
            timestamptz  | 2026-01-01 00:00:00+05:30     | 2025-12-31 18:30:00+00:00
            timestamptz  | 0001-01-01 00:00:00+00:53:28  | 0001-12-31 23:06:32+00:00 BC
            timestamptz  | 2026-01-01T00:00Z             | 2026-01-01 00:00:00+00:00
            """)
    void anySpellingOfAValueIsReadAndWrittenInOneForm(String type, String text, String written) {
        assertThat(TextCodec.text(parse(type(type), text), 0)).isEqualTo(written);
        assertThat(TextCodec.text(parse(type(type), written), 0)).isEqualTo(written);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            boolean      | 2                             | not true or false
            int16        | 32768                         | out of range for int16
            int64        | 9223372036854775808           | out of range
            int64        | 1.5                           | not a whole number
            int64        | ''                            | not a whole number
            int64        | 1e999999999                   | not a whole number
            int64        | ١٢                            | not a whole number
            float        | 16777217                      | would be rounded
            double       | 9007199254740993              | would be rounded
            double       | 0.30000000000000005           | would be rounded
            double       | 1e400                         | would be rounded
            double       | 1e-400                        | would be rounded
            double       | 1d                            | not a number
            decimal      | 1,5                           | not a number
            decimal(4,2) | 1.234                         | more decimal places
            decimal(4,2) | 100                           | out of range
            text(2)      | abc                           | longer than 2
            binary       | 00ff                          | not binary
            uuid         | 123e4567-e89b-12d3-a456-42661417400g | not a UUID
            date         | 2023-02-29                    | not a date
            date         | 0000-00-00                    | not a date
            date         | 2026-01-31 00:00:01           | time of day
            time         | 24:00:01                      | not a time
            time         | 23:59:60                      | not a time
            time         | 10:00+01                      | would lose
            time(0)      | 10:00:00.5                    | finer fraction
            timestamp    | 2026-01-31 10:00:00.0000001   | finer fraction
            timestamp    | 2026-01-31 10:00:00Z          | would lose
            timestamp    | 300000-01-01 00:00:00         | out of range
            timestamptz  | 2026-01-31 10:00:00           | no time zone
            timestamptz  | 2026-01-31 10:00:00+19        | not a timestamp
            """)
    void aValueThatWouldChangeIsRefusedAndNothingIsAdded(String type, String text, String problem) {
        Vector values = new Vector(type(type), 1, 0);
        byte[] bytes = text.getBytes(UTF_8);

        assertThat(TextCodec.of(type(type)).parse(bytes, 0, bytes.length, values))
                .contains(problem);
        assertThat(values.size()).isZero();
        assertThat(values.data().size()).isZero();
    }

    @Property(seed = "1")
    void everyLongSurvives(@ForAll long value) {
        assertThat(format(Kind.INT64, value)).isEqualTo(Long.toString(value));
        assertRoundTrip(Kind.INT64, value);
    }

    @Property(seed = "2", tries = 3000)
    void everyDoubleAndFloatSurvivesBitForBit(@ForAll Random random) {
        double shortDecimal = random.nextInt() / Math.pow(10, random.nextInt(20));
        double powerOfTwo = Math.scalb(1.0, random.nextInt(2098) - 1074);
        for (double value : new double[] {Double.longBitsToDouble(random.nextLong()), shortDecimal, powerOfTwo}) {
            assertRoundTrip(Kind.DOUBLE, Double.doubleToLongBits(value));
        }
        float floatPower = Math.scalb(1f, random.nextInt(277) - 149);
        for (double value : new double[] {Float.intBitsToFloat(random.nextInt()), (float) shortDecimal, floatPower}) {
            assertRoundTrip(Kind.FLOAT, Double.doubleToLongBits(value));
        }
    }

    @Property(seed = "3")
    void aShortDecimalIsReadAsTheNearestDoubleAndFloat(
            @ForAll @IntRange(min = -999_999, max = 999_999) int digits, @ForAll @IntRange(max = 12) int scale) {
        String text = BigDecimal.valueOf(digits, scale).toPlainString();

        assertThat(parse(type("double"), text).getDouble(0)).isEqualTo(Double.parseDouble(text));
        assertThat(parse(type("float"), text).getDouble(0)).isEqualTo((double) Float.parseFloat(text));
    }

    @Property(seed = "4")
    void datesAgreeWithJavaTime(@ForAll @LongRange(min = -719_162, max = 2_932_896) long day) {
        String text = LocalDate.ofEpochDay(day).toString();

        assertThat(format(Kind.DATE, day)).isEqualTo(text);
        assertThat(parse(type("date"), text).getLong(0)).isEqualTo(day);
    }

    @Property(seed = "5")
    void timestampsWithOffsetsAgreeWithJavaTime(
            @ForAll @LongRange(min = -719_000 * DAY, max = 2_932_000 * DAY) long micros,
            @ForAll @IntRange(min = -64_800, max = 64_800) int offset) {
        OffsetDateTime moment = Instant.EPOCH
                .plusSeconds(micros / 1_000_000)
                .plusNanos(micros % 1_000_000 * 1000)
                .atOffset(ZoneOffset.ofTotalSeconds(offset));

        assertThat(parse(type("timestamptz"), moment.toString()).getLong(0)).isEqualTo(micros);
    }

    @Property(seed = "6")
    void datesAndTimesSurviveFarBeforeAndAfterOurEra(
            @ForAll @LongRange(min = -100_000_000 * DAY, max = 100_000_000 * DAY) long micros) {
        assertRoundTrip(Kind.TIMESTAMP, micros);
        assertRoundTrip(Kind.TIMESTAMPTZ, micros);
        assertRoundTrip(Kind.DATE, micros / DAY * 21);
        assertRoundTrip(Kind.TIME, Math.floorMod(micros, DAY));
    }

    @Property(seed = "7", tries = 3000)
    void damagedTextIsReadOrRefusedWithoutLookingPastItsEnd(@ForAll Kind kind, @ForAll Random random) {
        String[] models = {"2026-01-31 10:00:00.5+05:30 BC", "10:00:00.25", "-12.5e3", "\\x00ff", "-infinity"};
        StringBuilder text = new StringBuilder(models[random.nextInt(models.length)]);
        text.setCharAt(random.nextInt(text.length()), "0-:. +eTx9".charAt(random.nextInt(10)));
        byte[] whole = text.toString().getBytes(UTF_8);
        int length = random.nextInt(whole.length + 1);
        TextCodec codec = TextCodec.of(DataType.of(kind));
        Vector values = new Vector(DataType.of(kind), 2, 0);

        String problem = codec.parse(Arrays.copyOf(whole, length), 0, length, values);

        assertThat(codec.parse(whole, 0, length, values)).isEqualTo(problem);
        assertThat(values.size()).isEqualTo(problem == null ? 2 : 0);
    }

    @Property(seed = "9", tries = 20_000)
    void aShortcutTakesOnlyWhatTheLongWayReadsAsTheSameValue(@ForAll Random random) {
        String[][] samples = {
            {"int64", Long.toString(random.nextLong() >> random.nextInt(64))},
            {"int16", Integer.toString(random.nextInt(70_000) - 35_000)},
            {"boolean", Boolean.toString(random.nextBoolean())},
            {"uuid", new UUID(random.nextLong(), random.nextLong()).toString()},
            {"date", LocalDate.ofEpochDay(random.nextInt(3_000_000) - 719_162).toString()},
            {"timestamp", "2024-02-29 23:59:59"},
            {"timestamptz", "1900-02-28T20:00:50Z"}
        };
        String[] sample = samples[random.nextInt(samples.length)];
        byte[] text = (sample[1] + "1234567890").getBytes(UTF_8);
        boolean damaged = random.nextBoolean();
        if (damaged) {
            text[random.nextInt(sample[1].length())] =
                    (byte) (random.nextBoolean() ? random.nextInt(256) : '/' + random.nextInt(12));
        }
        Vector values = new Vector(type(sample[0]), 1, 0);

        if (TextCodec.of(values.type()).parsePlain(text, 0, sample[1].length(), values)) {
            // What it takes is spelled as it would be written.
            assertThat(TextCodec.text(values, 0))
                    .isEqualTo(new String(text, 0, sample[1].length(), UTF_8)
                            .replace('T', ' ')
                            .replace("Z", "+00:00"));
        } else {
            assertThat(damaged || sample[0].startsWith("int")).isTrue();
        }
    }

    @Property(seed = "8", tries = 5000)
    void utf8IsValidExactlyWhenTheJdkDecodesIt(@ForAll Random random) {
        int[] edges = {
            0, 0x41, 0x7F, 0x80, 0x8F, 0x90, 0x9F, 0xA0, 0xBF, 0xC1, 0xC2, 0xDF, 0xE0, 0xED, 0xEF, 0xF0, 0xF4, 0xF5
        };
        byte[] bytes = new byte[random.nextInt(12) + 4];
        int at = random.nextInt(bytes.length);
        for (int end = Math.min(bytes.length, at + 1 + random.nextInt(4)); at < end; at++) {
            bytes[at] = (byte) edges[random.nextInt(edges.length)];
        }
        String decoded = new String(bytes, UTF_8);
        boolean valid = Arrays.equals(decoded.getBytes(UTF_8), bytes);

        assertThat(Utf8.length(bytes, 0, bytes.length))
                .isEqualTo(valid ? decoded.codePointCount(0, decoded.length()) : -1);
    }

    @Test
    void aReasonNamesTheColumnAndShowsTheStartOfTheValue() {
        byte[] text = "x".repeat(100).getBytes(UTF_8);

        assertThat(TextCodec.reason("due", text, 0, text.length, "is not a date"))
                .isEqualTo("column due: \"" + "x".repeat(60) + "...\" is not a date");
    }
}
