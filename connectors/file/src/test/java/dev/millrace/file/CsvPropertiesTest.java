package dev.millrace.file;

import static org.assertj.core.api.Assertions.assertThat;

import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.source.SchemaChangedException;
import dev.millrace.sdk.state.Mode;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;

class CsvPropertiesTest extends PropertiesInAFolder {
    private static final Arbitrary<String> AWKWARD = Arbitraries.of(
                    "a",
                    "1",
                    "0",
                    ".",
                    " ",
                    ",",
                    ";",
                    "\t",
                    "|",
                    "\"",
                    "\n",
                    "\r",
                    "\r\n",
                    "\0",
                    "\f",
                    "\u001a",
                    "\uFEFF",
                    "é",
                    "𝄞",
                    "sep=",
                    "longer than a word")
            .list()
            .ofMaxSize(4)
            .map(parts -> String.join("", parts));

    record Content(List<String> names, List<List<String>> rows) {}

    @Provide
    Arbitrary<Content> tables() {
        return AWKWARD.filter(name -> !name.isEmpty())
                .list()
                .uniqueElements()
                .ofMinSize(1)
                .ofMaxSize(4)
                .flatMap(names -> AWKWARD.injectNull(0.3)
                        .list()
                        .ofSize(names.size())
                        .list()
                        .ofMaxSize(6)
                        .map(rows -> new Content(names, rows)));
    }

    /** FastCSV misses the line feed that ends a record if a CR came by itself inside the record's last quotes. */
    @Provide
    Arbitrary<Content> tablesWithoutBareCr() {
        Pattern bareCr = Pattern.compile("\r(?!\n)");
        return tables().filter(content -> !bareCr.matcher(content.toString()).find());
    }

    @Provide
    Arbitrary<String> anything() {
        Arbitrary<String> parts =
                Arbitraries.of("\n", "\n", ", ", ";", "\"\"", "1,5", "1.234", "-", "13/1/2026", "2026-01-31");
        return Arbitraries.oneOf(parts, parts, AWKWARD).list().ofMaxSize(16).map(all -> String.join("", all));
    }

    @Provide
    Arbitrary<String> noise() {
        return Arbitraries.strings().withChars("a1,,\"\"\n\r\f ").ofMaxLength(60);
    }

    @Property(seed = "1", tries = 400)
    void writingThenReadingIsTheIdentity(@ForAll("tables") Content content, @ForAll boolean tabs) {
        Path file = folder.resolve(tabs ? "out.tsv" : "out.csv");
        new Write(file, new MemoryState(), Write.texts(content.names().toArray(String[]::new)), Mode.MIRROR)
                .addAll(content.rows())
                .publish();

        Read read = new Read(file).run();

        assertThat(read.table.columnNames()).isEqualTo(content.names());
        assertThat(read.rows).isEqualTo(content.rows());
        assertThat(read.rejects).isEmpty();
    }

    @Property(seed = "2", tries = 150)
    void anIndependentParserReadsWhatWeWrite(@ForAll("tablesWithoutBareCr") Content content) throws IOException {
        Path file = folder.resolve("out.csv");
        new Write(file, new MemoryState(), Write.texts(content.names().toArray(String[]::new)), Mode.MIRROR)
                .addAll(content.rows())
                .publish();

        try (CsvReader<CsvRecord> oracle =
                CsvReader.builder().skipEmptyLines(false).ofCsvRecord(file)) {

            List<List<String>> records =
                    oracle.stream().map(CsvRecord::getFields).toList();
            assertThat(records.get(0)).isEqualTo(content.names());
            assertThat(records.subList(1, records.size())).isEqualTo(withoutNulls(content.rows()));
        }
    }

    @Property(seed = "3", tries = 300)
    void weReadWhatAnIndependentWriterWrites(
            @ForAll("tables") Content content,
            @ForAll LineDelimiter lineEnd,
            @ForAll @IntRange(min = 1, max = 40) int splitBytes)
            throws IOException {
        StringWriter text = new StringWriter();
        try (CsvWriter oracle = CsvWriter.builder().lineDelimiter(lineEnd).build(text)) {
            oracle.writeRecord(IntStream.range(0, content.names().size())
                    .mapToObj(index -> "c" + index)
                    .toList());
            content.rows().forEach(oracle::writeRecord);
        }

        Read read = Read.of(folder, text.toString())
                .with("delimiter", ",")
                .with("skip", "0")
                .with("empty-rows", "true")
                .splitEvery(splitBytes)
                .declaring("text")
                .run();

        assertThat(withoutNulls(read.rows)).isEqualTo(withoutNulls(content.rows()));
        assertThat(read.scan.estimatedRows()).isEqualTo(content.rows().size());
    }

    @Property(seed = "4", tries = 1000)
    void anyBytesGiveTheSameRowsAndRejectsHoweverTheyAreSplit(
            @ForAll("noise") String noise, @ForAll @IntRange(min = 1, max = 12) int splitBytes) {
        assertThat(outcome(noise, splitBytes)).isEqualTo(outcome(noise, 1 << 20));
    }

    @Property(seed = "5", tries = 1000)
    void anyFileIsReadAlikeHoweverItIsSplitOrIsRefusedByName(@ForAll("anything") String content) {
        try {
            Read whole = Read.of(folder, content).run();
            Read split = Read.of(folder, content).splitEvery(1).run();
            assertThat(split.rows).isEqualTo(whole.rows);
            assertThat(split.rejects).isEqualTo(whole.rejects);
        } catch (MillraceException refusal) {
            assertThat(refusal).hasMessageContaining("data.csv").isNotInstanceOf(SchemaChangedException.class);
        }
    }

    private List<Object> outcome(String noise, int splitBytes) {
        try {
            Read read = Read.of(folder, "a,b\n" + noise).splitEvery(splitBytes).run();
            return List.of(read.table, read.rows, read.rejects);
        } catch (MillraceException refusal) {
            assertThat(refusal).hasMessageContaining("unclosed quote");
            return List.of(refusal.getMessage());
        }
    }

    private static List<List<String>> withoutNulls(List<List<String>> rows) {
        return rows.stream()
                .map(row ->
                        row.stream().map(value -> Objects.toString(value, "")).toList())
                .toList();
    }
}
