package dev.millrace.bench.data;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Generates datasets, and keeps their files in a folder for the next time. */
public final class Datasets {
    private final Path folder;
    private final Map<Generator, Checksum> checksums = new HashMap<>();

    public Datasets(Path folder) {
        this.folder = folder;
    }

    public Dataset get(Shape shape, long rows) throws IOException {
        Generator generator = new Generator(shape.fields(), rows);
        Checksum checksum = checksums.computeIfAbsent(generator, Generator::checksum);
        // With the checksum in the name, a changed generator never meets a stale file.
        Path csv = folder.resolve(String.format(Locale.ROOT, "%s-%d-%016x.csv", shape, rows, checksum.sum())
                .toLowerCase(Locale.ROOT));
        if (Files.notExists(csv)) {
            write(generator, csv);
        }
        return new Dataset(shape, generator.columns(), checksum, csv);
    }

    private void write(Generator generator, Path csv) throws IOException {
        Path partial = Files.createDirectories(folder).resolve(csv.getFileName() + ".partial");
        try (Writer out = Files.newBufferedWriter(partial)) {
            out.write(line(generator.columns().stream().map(Column::name).toArray(String[]::new)));
            for (Iterator<String> lines = generator.rows().map(Datasets::line).iterator(); lines.hasNext(); ) {
                out.write(lines.next());
            }
        }
        Files.move(partial, csv);
    }

    private static String line(@Nullable String[] row) {
        return Arrays.stream(row).map(Datasets::quote).collect(Collectors.joining(",", "", "\n"));
    }

    private static String quote(@Nullable String value) {
        if (value == null) {
            return "";
        }
        boolean plain = !value.contains(",") && !value.contains("\"") && !value.contains("\n");
        return plain ? value : '"' + value.replace("\"", "\"\"") + '"';
    }
}
