package dev.millrace.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.engine.flow.Side;
import dev.millrace.sdk.batch.Batch;
import dev.millrace.sdk.batch.Operation;
import dev.millrace.sdk.batch.RawRecord;
import dev.millrace.sdk.batch.Vector;
import dev.millrace.sdk.connector.Connector;
import dev.millrace.sdk.connector.Context;
import dev.millrace.sdk.connector.Endpoint;
import dev.millrace.sdk.connector.Options;
import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.Table;
import dev.millrace.sdk.source.Emitter;
import dev.millrace.sdk.source.Scan;
import dev.millrace.sdk.source.ScanRequest;
import dev.millrace.sdk.source.Selection;
import dev.millrace.sdk.source.Source;
import dev.millrace.sdk.source.Split;
import dev.millrace.sdk.text.TextCodec;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A connector and source for one sample, in splits of a thousand rows. A value that does not parse is a reject. */
public final class MemorySource implements Connector, Source {
    /** The endpoint that it answers to. */
    public static final Side SIDE = Side.of("memory:sample");

    private static final int SPLIT_ROWS = 1000;

    private final Sample sample;
    private final Map<Integer, Runnable> events = new ConcurrentHashMap<>();

    public MemorySource(Sample sample) {
        this.sample = sample;
    }

    /** Has something happen whenever this split, counted from 0, is about to be read. */
    public MemorySource beforeSplit(int split, Runnable event) {
        events.put(split, event);
        return this;
    }

    @Override
    public String name() {
        return "memory";
    }

    @Override
    public String form() {
        return SIDE.toString();
    }

    @Override
    public boolean handles(Endpoint endpoint) {
        return endpoint.equals(SIDE.endpoint());
    }

    @Override
    public String identify(Endpoint endpoint) {
        return form();
    }

    @Override
    public Source openSource(Endpoint endpoint, Options options, Context context) {
        return this;
    }

    @Override
    public Traits traits() {
        return new Traits(name(), Integer.MAX_VALUE, false, false);
    }

    @Override
    public List<Entry> tables() {
        return List.of(new Entry(sample.table().name(), "table", false));
    }

    @Override
    public Table describe(Selection selection) {
        return sample.table();
    }

    @Override
    public Scan scan(ScanRequest request) {
        return new Scan() {
            @Override
            public Stream<Split> splits() {
                return IntStream.rangeClosed(0, sample.rows().size() / SPLIT_ROWS)
                        .mapToObj(index -> new Split("1;" + index));
            }

            @Override
            public long estimatedRows() {
                return sample.rows().size();
            }

            @Override
            public void read(Split split, Emitter emitter) {
                int index = splits().toList().indexOf(split);
                events.getOrDefault(index, () -> {}).run();
                emitter.emit(batch(
                        request.columns(),
                        index * SPLIT_ROWS,
                        Math.min((index + 1) * SPLIT_ROWS, sample.rows().size())));
            }
        };
    }

    @Override
    public void close() {}

    private Batch batch(List<Column> columns, int from, int to) {
        Batch batch = new Batch(
                columns.stream()
                        .map(column -> new Vector(column.type(), to - from, 64))
                        .toList(),
                to - from,
                Operation.WRITE);
        for (int row = from; row < to; row++) {
            List<@Nullable String> values = sample.rows().get(row);
            for (int index = 0; index < columns.size(); index++) {
                Column column = columns.get(index);
                String value = values.get(sample.table().columns().indexOf(column));
                byte[] text = Objects.requireNonNullElse(value, "").getBytes(UTF_8);
                String problem = value == null
                        ? null
                        : TextCodec.of(column.type()).parse(text, 0, text.length, batch.column(index));
                if (value == null || problem != null) {
                    batch.column(index).addNull();
                }
                if (problem != null) {
                    batch.reject(
                            batch.size(),
                            TextCodec.reason(column.name(), text, 0, text.length, problem),
                            RawRecord.ofValues(form(), values));
                }
            }
            batch.endRow(row);
        }
        return batch;
    }
}
