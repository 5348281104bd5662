package dev.millrace.file;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.Table;
import dev.millrace.sdk.state.Mode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;

class FormatPropertiesTest extends PropertiesInAFolder {
    private static final Map<String, Arbitrary<String>> VALUES = new TreeMap<>(Map.ofEntries(
            Map.entry("boolean", Arbitraries.of("true", "false")),
            Map.entry("int16", Arbitraries.shorts().map(String::valueOf)),
            Map.entry("int64", Arbitraries.longs().map(String::valueOf)),
            Map.entry(
                    "double",
                    Arbitraries.of("0.1", "-2.5", "1E+300", "0.30000000000000004", "4.9E-324", "NaN", "-Infinity")),
            Map.entry("decimal(30,1)", Arbitraries.of("-0.5", "12345678901234567890123456789.1")),
            Map.entry(
                    "decimal", Arbitraries.of("7", "-300.125", "12345678901234567890123.00000000000000000001", "NaN")),
            Map.entry(
                    "date",
                    Arbitraries.of(
                            "0001-01-01", "1582-10-10", "1900-03-01", "2026-01-31", "12000-06-01", "0044-03-15 BC")),
            Map.entry("time", Arbitraries.of("00:00:00", "23:59:59.999", "12:00:00.000001", "24:00:00")),
            Map.entry(
                    "timestamp",
                    Arbitraries.of(
                            "2023-03-12 02:30:00",
                            "9999-12-31 23:59:59.999",
                            "1969-12-31 23:59:59.999999",
                            "2026-01-31 00:00:00")),
            Map.entry("timestamptz", Arbitraries.of("2026-01-31 10:00:00.5+00:00", "0044-03-15 12:00:00+00:00 BC")),
            Map.entry("uuid", Arbitraries.of("123e4567-e89b-12d3-a456-426614174000")),
            Map.entry("binary", Arbitraries.of("\\x", "\\x00ff5c22")),
            Map.entry(
                    "text",
                    parts(
                            4, "a", "007", "NULL", " ", ",", "\t", "\"", "\\", "\n", "\r", "\0", "\u001f", "=1", "<&",
                            "_x0041_", "é", "𝄞", "\uFFFF", "\uFEFF"))));

    private static final Map<String, Arbitrary<String>> NOISE = Map.of(
            "csv",
                    parts(40, "a", "1", ",", ",", "\"", "\"\"", "\n", "\n", "\r", "\r\n", " ", "é")
                            .map(text -> "a,b\n" + text),
            "jsonl",
                    parts(
                            30,
                            "{\"a\":1}",
                            "{\"b\":\"x\\\"\"}",
                            "{\"a\":[1,{}]}",
                            "\n",
                            "\n",
                            "\r\n",
                            "\r",
                            "{",
                            "\"",
                            " ",
                            "7"),
            "json",
                    parts(
                                    30,
                                    "{\"a\":1}",
                                    "{\"b\":\"]\\\"\"}",
                                    "{\"a\":[1,{}]}",
                                    "{\"a\":x}",
                                    ",",
                                    ",",
                                    "\n",
                                    " ",
                                    "7",
                                    "\"s\"",
                                    "}",
                                    "[]")
                            .map(text -> "[" + text + "]"),
            "xml",
                    parts(
                                    30,
                                    "<i a='1'/>",
                                    "<i><b>x</b></i>",
                                    "<i><i/></i>",
                                    "<i>&</i>",
                                    "<!-- <i> -->",
                                    "<![CDATA[<i>]]>",
                                    "<o/>",
                                    "\n",
                                    "t",
                                    "<i b='>'/>")
                            .map(text -> "<r><i a='0'/><i/>" + text + "</r>"),
            "fixed", parts(40, "a", "1", "é", " ", "\n", "\r\n", "\r").map(text -> "a b\n" + text));

    record Content(List<String> types, List<List<String>> rows) {}

    record Sample(String format, String text) {}

    private static Arbitrary<String> parts(int most, String... parts) {
        return Arbitraries.of(parts).list().ofMaxSize(most).map(all -> String.join("", all));
    }

    @Provide
    Arbitrary<Content> tables() {
        return Arbitraries.of(VALUES.keySet())
                .list()
                .ofMinSize(1)
                .ofMaxSize(5)
                .flatMap(types -> Combinators.combine(types.stream()
                                .map(type -> VALUES.get(type).injectNull(0.25))
                                .toList())
                        .as(values -> (List<String>) new ArrayList<>(values))
                        .list()
                        .ofMinSize(1)
                        .ofMaxSize(12)
                        .map(rows -> new Content(types, rows)));
    }

    @Provide
    Arbitrary<String> files() {
        return Arbitraries.of(
                "out.csv", "out.tsv.gz", "out.json.gz", "out.json", "out.jsonl.zst", "out.parquet", "out.xlsx");
    }

    @Provide
    Arbitrary<Sample> samples() {
        return Arbitraries.of(new TreeSet<>(NOISE.keySet()))
                .flatMap(format -> NOISE.get(format).map(text -> new Sample(format, text)));
    }

    @Property(seed = "11", tries = 700)
    void writingThenReadingIsTheIdentityInEveryFormat(@ForAll("tables") Content content, @ForAll("files") String name) {
        Table table = Write.typed(content.types().toArray(String[]::new));
        new Write(folder.resolve(name), new MemoryState(), table, Mode.MIRROR)
                .addAll(content.rows())
                .publish();
        Read read = new Read(folder.resolve(name))
                .asking(table.columns().toArray(Column[]::new))
                .run();

        assertThat(read.rejects).isEmpty();
        assertThat(read.rows).isEqualTo(content.rows());
    }

    @Property(seed = "12", tries = 2000)
    void anyBufferSizeAndBoundaryGivesTheSameRowsAndRejects(
            @ForAll("samples") Sample sample,
            @ForAll @IntRange(min = 1, max = 30) int splitBytes,
            @ForAll @IntRange(min = 1, max = 30) int bufferBytes,
            @ForAll boolean bare) {
        Supplier<Read> read = () -> {
            Read fresh = Read.of(folder, "data." + sample.format(), sample.text());
            return sample.format().equals("fixed")
                    ? fresh.with("widths", "2,2")
                    : (bare && sample.format().equals("csv")) ? fresh.with("quote", "none") : fresh;
        };

        assertThat(read.get().splitEvery(splitBytes).bufferOf(bufferBytes).outcome())
                .isEqualTo(read.get().outcome());
    }

    /** Only a window of some kilobytes takes the chunker's shortcut. */
    @Property(seed = "13", tries = 60)
    void longRunsOfQuotesAreChunkedAsTheyAreParsed(
            @ForAll long seed, @ForAll @IntRange(min = 2100, max = 6000) int splitBytes, @ForAll boolean spaced) {
        Random random = new Random(seed);
        List<String> parts = List.of("a", "bb", ",", ",", ", ", "\"", "\"", "\"\"", "\n", "\r\n", "\r", " ");
        String text = "a,b\n"
                + Stream.generate(() -> parts.get(random.nextInt(parts.size())))
                        .limit(12_000)
                        .collect(joining()) + "\"\n,x\n";
        Supplier<Read> read = () ->
                Read.of(folder, text).with("delimiter", ",").with("skip", "0").with("spaced", String.valueOf(spaced));

        assertThat(read.get().splitEvery(splitBytes).outcome())
                .isEqualTo(read.get().outcome());
    }
}
