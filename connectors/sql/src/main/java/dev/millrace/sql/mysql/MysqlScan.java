package dev.millrace.sql.mysql;

import static java.util.stream.Collectors.joining;

import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.source.Emitter;
import dev.millrace.sdk.source.Scan;
import dev.millrace.sdk.source.ScanRequest;
import dev.millrace.sdk.source.Split;
import dev.millrace.sql.jdbc.Sessions;
import dev.millrace.sql.mysql.read.RowDecoder;
import dev.millrace.sql.mysql.read.RowStream;
import dev.millrace.sql.mysql.read.Snapshot;
import dev.millrace.sql.mysql.read.TemporalReader;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a table in ranges of its primary key, or else whole. */
final class MysqlScan implements Scan {
    static final long SPLIT_BYTES = 16 << 20;

    // A filter may be answered from another index, and then every split repeats that search.
    private static final long MAX_FILTERED_SPLITS = 32;
    private static final int ROW_BITS = 40;

    private final Snapshot snapshot;
    private final MysqlSource.Described source;
    private final ScanRequest request;
    private final Function<Column, @Nullable TemporalReader> temporals;
    private final Sessions sessions;

    /**
     * Plans a scan.
     *
     * @param temporals makes the reader of a column, if it has dates or times
     */
    MysqlScan(
            Sessions sessions,
            Snapshot snapshot,
            MysqlSource.Described source,
            ScanRequest request,
            Function<Column, @Nullable TemporalReader> temporals) {
        this.sessions = sessions;
        this.snapshot = snapshot;
        this.source = source;
        this.request = request;
        this.temporals = temporals;
    }

    /**
     * A position is {@code 1;number;bound before it;last bound}. The first and the last split are open at their ends, so
     * the bounds need not come from the snapshot.
     */
    @Override
    public Stream<Split> splits() {
        if (!snapshot.isShared(source.table().name())) {
            return Stream.of(new Split("1;0;;"));
        }
        long count = Math.min(
                source.bytes() / SPLIT_BYTES + 1,
                request.selection().filter() == null ? Long.MAX_VALUE : MAX_FILTERED_SPLITS);
        long rows = source.rows() / count + 1;
        record Range(long number, String after, String last) {}
        BiFunction<Long, String, Range> from = (number, after) -> new Range(
                number, after, sessions.with(session -> source.ranges().next(session, source.from(), after, rows)));
        Range end = new Range(-1, "", "");
        return Stream.iterate(
                        from.apply(0L, ""),
                        range -> range.number() >= 0,
                        range -> range.last().isEmpty() ? end : from.apply(range.number() + 1, range.last()))
                .map(range -> new Split("1;" + range.number() + ";" + range.after() + ";" + range.last()));
    }

    @Override
    public long estimatedRows() {
        return request.selection().filter() == null ? source.rows() : 0;
    }

    @Override
    public void read(Split split, Emitter emitter) {
        String[] position = split.position().split(";", -1);
        List<Column> columns = request.columns();
        String values = columns.stream()
                .map(column -> RowDecoder.expression(source.column(column.name())))
                .collect(joining(", "));
        RowDecoder decoder = new RowDecoder(
                request.selection().table().toString(),
                columns,
                columns.stream().map(temporals).toArray(TemporalReader[]::new),
                Long.parseLong(position[1]) << ROW_BITS,
                emitter);
        snapshot.with(source.table().name(), session -> {
                    RowStream.read(
                            session,
                            "SELECT " + values + " FROM " + source.from()
                                    + source.ranges().between(position[2], position[3]),
                            decoder);
                    return decoder;
                })
                .finish();
    }
}
