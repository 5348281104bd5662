package dev.millrace.file;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/**
 * What must hold for any bytes at all: they are read, or refused with a message, and alike however they are cut and
 * buffered. {@code scripts/fuzz} looks for bytes for which it does not.
 */
public final class Fuzz {
    private static final JsonFactory JACKSON = JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .disable(JsonFactory.Feature.CHARSET_DETECTION)
            .build();
    // Parquet can say in a few bytes that it has billions of rows, and be right.
    private static final int MOST_ROWS = 20_000;

    private static String format;
    private static Path scratch;

    private Fuzz() {}

    public static void fuzzerInitialize(String[] arguments) throws IOException {
        format = arguments[0];
        scratch = Files.createTempDirectory(Path.of("target"), "fuzz");
    }

    public static void fuzzerTestOneInput(byte[] input) throws IOException {
        check(format, input, scratch);
    }

    static void check(String format, byte[] input, Path folder) throws IOException {
        Path file = Read.save(
                folder.resolve("data." + format.replaceFirst("-.*", "")),
                format.equals("xlsx") ? workbook(input) : input);
        Supplier<Read> read = () -> switch (format) {
            case "csv-escaped" ->
                new Read(file).with("escape", "\\").with("comment", "#").with("encoding", "Shift_JIS");
            case "csv-formats" ->
                new Read(file)
                        .with("date-format", "yyyymmdd hh:mm")
                        .with("number-format", "$#.##0,00")
                        .with("null", "NA");
            case "fixed" -> new Read(file).with("widths", "2,10,3");
            default -> new Read(file).upTo(MOST_ROWS);
        };
        Read whole = read.get();
        List<Object> outcome = whole.outcome();
        int size = 1 + Math.floorMod(Arrays.hashCode(input), 40);
        if (!format.equals("parquet") && !format.equals("xlsx")) {
            assertThat(read.get().splitEvery(size).bufferOf(1 + size % 7).outcome())
                    .isEqualTo(outcome);
        }
        if (format.equals("jsonl")
                && outcome.size() > 1
                && !whole.detected.containsKey("encoding")
                && !new String(input, UTF_8).matches("(?s)\uFEFF?\\s*\\[.*")) {
            compareWithJackson(input, whole);
        }
    }

    private static void compareWithJackson(byte[] input, Read read) {
        List<String> lines =
                new String(input, UTF_8).replaceFirst("^\uFEFF", "").lines().toList();
        Map<Long, String> reasons =
                read.rejects.stream().collect(Collectors.toMap(Read.Rejected::line, Read.Rejected::reason));
        for (int index = 0; index < lines.size(); index++) {
            String reason = reasons.getOrDefault(index + 1L, "");
            // Jackson allows a key twice, half a character, and more spellings of infinity.
            if (!lines.get(index).matches("[ \t\u001a]*|(?s).*(INF|\\+Inf|\\\\u[dD]|[\\[:,{]\\s*[\\[{].*(NaN|Inf)).*")
                    && !reason.matches("(?s).*(twice|encoding=).*")) {
                assertThat(reason.isEmpty())
                        .as("%s: %s", lines.get(index), reason)
                        .isEqualTo(isObject(lines.get(index)));
            }
        }
    }

    private static boolean isObject(String line) {
        try (JsonParser parser = JACKSON.createParser(line.replaceFirst(",[ \t]*$", ""))) {
            return parser.nextToken() == JsonToken.START_OBJECT
                    && parser.skipChildren().nextToken() == null;
        } catch (IOException invalid) {
            return false;
        }
    }

    /** A workbook whose sheet, strings and styles are the input's three parts, since no mutation survives a checksum. */
    private static byte[] workbook(byte[] input) throws IOException {
        String[] parts = (new String(input, ISO_8859_1) + "~~").split("~", -1);
        String link = "<Relationship Id='%s' Type='/%<s' Target='%<s'/>";
        Map<String, String> entries = Map.of(
                "_rels/.rels",
                "<r>" + link.formatted("officeDocument") + "</r>",
                "_rels/officeDocument.rels",
                "<r>" + link.formatted("worksheet") + link.formatted("sharedStrings") + link.formatted("styles")
                        + "</r>",
                "officeDocument",
                "<w><sheet name='s' id='worksheet'/></w>",
                "worksheet",
                parts[0],
                "sharedStrings",
                parts[1],
                "styles",
                parts[2]);
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
            for (Map.Entry<String, String> entry : entries.entrySet()) {
                zip.putNextEntry(new ZipEntry(entry.getKey()));
                zip.write(entry.getValue().getBytes(ISO_8859_1));
            }
        }
        return bytes.toByteArray();
    }
}
