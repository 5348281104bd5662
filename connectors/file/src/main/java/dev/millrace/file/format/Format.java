package dev.millrace.file.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.millrace.file.decode.Archive;
import dev.millrace.file.encode.Encoder;
import dev.millrace.file.encode.OldContent;
import dev.millrace.file.encode.TextEncoder;
import dev.millrace.file.format.csv.CsvFactory;
import dev.millrace.file.format.csv.CsvOutput;
import dev.millrace.file.format.fixed.FixedFactory;
import dev.millrace.file.format.json.JsonFactory;
import dev.millrace.file.format.json.JsonOutput;
import dev.millrace.file.format.parquet.ParquetFactory;
import dev.millrace.file.format.parquet.ParquetOutput;
import dev.millrace.file.format.xlsx.XlsxFactory;
import dev.millrace.file.format.xlsx.XlsxOutput;
import dev.millrace.file.format.xml.XmlFactory;
import dev.millrace.sdk.connector.Option;
import dev.millrace.sdk.connector.Options;
import dev.millrace.sdk.parser.ParserFactory;
import dev.millrace.sdk.schema.Table;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The built-in formats. A format's classes are loaded only when it is used. */
public enum Format {
    CSV("csv"),
    TSV("tsv", "tab"),
    JSON("json"),
    JSONL("jsonl", "ndjson"),
    XML("xml"),
    FIXED("fixed", "fwf"),
    PARQUET("parquet", "pq"),
    XLSX("xlsx", "xlsm");

    @SuppressWarnings("ImmutableEnumChecker") // List.of is.
    private final List<String> words;

    Format(String... words) {
        this.words = List.of(words);
    }

    /** The format with this name or extension. */
    public static Optional<Format> named(String word) {
        return Stream.of(values())
                .filter(format -> format.words.contains(word.toLowerCase(Locale.ROOT)))
                .findFirst();
    }

    /** What a file without a telling name is, going by its first bytes. */
    public static Format of(byte[] head) {
        String start = new String(head, ISO_8859_1).replaceFirst("^(\u00ef\u00bb\u00bf)?\\s*", "");
        if (start.startsWith("PAR1\u0015") || Archive.isArchive(head)) {
            return Archive.isArchive(head) ? XLSX : PARQUET;
        }
        return start.matches("(?s)(\\[\\s*)?\\{\\s*[\"}].*|\\[\\s*]\\s*")
                ? JSON
                : start.matches("(?s)<(\\?xml|[\\w:.-]+[^<>]*>\\s*<).*") ? XML : CSV;
    }

    public ParserFactory<?> factory() {
        return switch (this) {
            case CSV, TSV -> new CsvFactory(delimiter());
            case JSON, JSONL -> new JsonFactory(this == JSONL);
            case XML -> new XmlFactory();
            case FIXED -> new FixedFactory();
            case PARQUET -> new ParquetFactory();
            case XLSX -> new XlsxFactory();
        };
    }

    public boolean isWritable() {
        return this != XML && this != FIXED;
    }

    /** Whether every value is text to it, so that a type would only cost a value its spelling. */
    public boolean isUntyped() {
        return this == CSV || this == TSV;
    }

    /** Whether rows can be added to the end of a file. */
    public boolean isAppendable() {
        return isUntyped() || this == JSONL;
    }

    public List<Option> writingOptions() {
        return isUntyped() ? CsvOutput.OPTIONS : this == PARQUET ? ParquetOutput.OPTIONS : List.of();
    }

    public Encoder create(Table table, Options options, Consumer<String> notices) {
        return switch (this) {
            case CSV, TSV -> CsvOutput.create(table, options, delimiter());
            case JSON, JSONL -> new JsonOutput(table, this == JSONL);
            case PARQUET -> new ParquetOutput(table, options, notices);
            case XLSX -> new XlsxOutput(table);
            case XML, FIXED -> throw new IllegalStateException(this + " is only read");
        };
    }

    /** An encoder for more rows after the content of an appendable file. */
    public TextEncoder append(OldContent old, Table table, Options options) {
        return isUntyped() ? CsvOutput.append(old, table, options, delimiter()) : JsonOutput.append(old, table);
    }

    private char delimiter() {
        return this == TSV ? '\t' : ',';
    }

    @Override
    public String toString() {
        return words.get(0);
    }
}
