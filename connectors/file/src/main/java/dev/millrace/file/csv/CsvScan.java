package dev.millrace.file.csv;

import dev.millrace.file.typing.Reading;
import dev.millrace.sdk.batch.Batch;
import dev.millrace.sdk.batch.RawRecord;
import dev.millrace.sdk.error.Suggestions;
import dev.millrace.sdk.error.UsageException;
import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.source.Emitter;
import dev.millrace.sdk.source.Scan;
import dev.millrace.sdk.source.ScanRequest;
import dev.millrace.sdk.source.Split;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The planned reading of a delimited file. A row's locator is the offset of its record. */
final class CsvScan implements Scan {
    private final CsvTable table;
    private final ScanRequest request;
    private final List<Reading> readings;
    // Null if the target has had nothing, so that the whole file is read and need not be surveyed first.
    private final @Nullable Remainder remainder;
    private final int[] fields;

    CsvScan(CsvTable table, ScanRequest request, List<Reading> readings, @Nullable Remainder remainder) {
        this.table = table;
        this.request = request;
        this.readings = readings;
        this.remainder = remainder;
        fields = request.columns().stream().mapToInt(this::fieldOf).toArray();
    }

    private int fieldOf(Column column) {
        int field = table.names().indexOf(column.name());
        if (field < 0) {
            throw new UsageException(table.file().name() + " has no column " + column.name() + ". "
                    + Suggestions.forUnknown(column.name(), table.names()));
        }
        return field;
    }

    @Override
    public Stream<Split> splits() {
        return portions().map(Portion::toSplit);
    }

    private Stream<Portion> portions() {
        return remainder == null ? table.survey().portions() : remainder.portions().stream();
    }

    @Override
    public long estimatedRows() {
        return remainder == null ? table.survey().estimatedRecords() : remainder.records();
    }

    @Override
    public long alreadyLoaded() {
        return remainder == null ? 0 : remainder.loadedRecords();
    }

    @Override
    public Optional<String> version() {
        return table.file().version();
    }

    @Override
    public Optional<String> fingerprint() {
        return Optional.of(table.survey().fingerprint());
    }

    @Override
    public void read(Split split, Emitter emitter) {
        List<ColumnReader> columns = new ArrayList<>();
        for (int index = 0; index < fields.length; index++) {
            columns.add(table.reader(request.columns().get(index), fields[index], readings.get(fields[index])));
        }
        try (Tokenizer tokenizer = table.layout().tokenize(table.file(), Portion.of(split))) {
            new PortionReader(table, columns, tokenizer, Batch.of(request.types())).read(emitter);
            if (tokenizer.skippedEmptyRow()) {
                table.notice("left out rows that have only delimiters. To load them as rows of NULLs, use"
                        + " --from empty-rows=true.");
            }
        }
    }

    @Override
    public Map<Long, RawRecord> recall(List<Long> locators) {
        Map<Long, RawRecord> records = new HashMap<>();
        TreeSet<Long> wanted = new TreeSet<>(locators);
        for (Portion portion : portions()
                .takeWhile(each -> wanted.ceiling(each.from()) != null)
                .toList()) {
            Long last = wanted.lower(portion.to());
            if (last == null || last < portion.from()) {
                continue;
            }
            // Only counting from the start of the portion gives a record's line.
            try (Tokenizer tokenizer = table.layout().tokenize(table.file(), portion)) {
                Block block = tokenizer.block();
                while (tokenizer.rest().from() <= last && tokenizer.next(Integer.MAX_VALUE)) {
                    for (int row = 0; row < block.size; row++) {
                        if (wanted.contains(block.offsets[row])) {
                            records.put(block.offsets[row], table.raw(block, row));
                        }
                    }
                }
            }
        }
        return records;
    }
}
