package dev.millrace.file.target;

import dev.millrace.file.decode.Compression;
import dev.millrace.file.decode.Expansion;
import dev.millrace.file.format.Format;
import dev.millrace.file.source.FileName;
import dev.millrace.file.source.SourceOptions;
import dev.millrace.sdk.connector.Option;
import dev.millrace.sdk.connector.Options;
import dev.millrace.sdk.error.UsageException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How a target's files are written. */
public record Style(Format format, Compression compression, Options options) {
    private static final Option FORMAT = Option.of(
            "format",
            Option.Type.TEXT,
            "Format",
            "csv, tsv, json, jsonl, parquet or xlsx. Default: by the extension, or csv.",
            null);
    private static final Option COMPRESSION = Option.of(
            "compression", Option.Type.TEXT, "Compression", "gzip, zstd or none. Default: by the extension.", null);

    /** Every option of every format. */
    public static List<Option> all() {
        return Stream.concat(
                        Stream.of(FORMAT, COMPRESSION),
                        Stream.of(Format.values()).flatMap(format -> format.writingOptions().stream()))
                .distinct()
                .toList();
    }

    /** The style for a file, or for a folder or standard output if that is null. */
    public static Style of(@Nullable Path file, Options options) {
        FileName name = file == null ? FileName.of("each.csv") : FileName.of(file);
        Format format = options.text(FORMAT)
                .map(word -> Format.named(word)
                        .filter(Format::isWritable)
                        .orElseThrow(() -> FORMAT.invalid(word, "csv, tsv, json, jsonl, parquet or xlsx")))
                .or(() -> name.format()
                        .filter(named -> named.isWritable() && !name.extension().equals("xlsm")))
                .orElseThrow(() -> new UsageException("Cannot tell what to write to " + file
                        + ". Give a file that ends in .csv, .tsv, .json, .jsonl,"
                        + " .parquet or .xlsx, a folder that ends in /, or a database such as sqlite:shop.db."));
        Compression compression =
                options.text(COMPRESSION).map(Style::parseCompression).orElse(name.compression());
        if (compression != Compression.NONE && (format == Format.PARQUET || format == Format.XLSX)) {
            throw new UsageException("A " + format + " file is compressed inside, and takes no " + compression.suffix()
                    + "." + (format == Format.PARQUET ? " Choose how with --to codec=." : ""));
        }
        List<Option> declared = Stream.concat(Stream.of(FORMAT, COMPRESSION), format.writingOptions().stream())
                .toList();
        return new Style(format, compression, new Options("a " + format + " file", declared, options.given()));
    }

    private static Compression parseCompression(String word) {
        Compression compression = Compression.named(word);
        if (compression == Compression.NONE && !word.equals("none")) {
            throw COMPRESSION.invalid(word, "gzip, zstd or none");
        }
        return compression;
    }

    static Stream<String> suffixes() {
        return Stream.of(Format.values())
                .flatMap(format ->
                        Stream.of(Compression.values()).map(compression -> "." + format + compression.suffix()));
    }

    String suffix() {
        return "." + format + compression.suffix();
    }

    /** The options with which a source reads such a file. */
    SourceOptions forReading() {
        Map<String, String> given = new HashMap<>(options.given());
        given.keySet().retainAll(Set.of("delimiter", "null"));
        given.put("format", format.toString());
        // It is the user's own, and was perhaps written by us.
        given.put(Expansion.OPTION.name(), "999999999");
        return new SourceOptions(given);
    }
}
