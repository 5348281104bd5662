package dev.millrace.code.source;

import dev.millrace.code.harvester.Harvester;
import dev.millrace.code.harvester.Query;
import dev.millrace.code.harvester.Setup;
import dev.millrace.sdk.batch.Vector;
import dev.millrace.sdk.change.Backlog;
import dev.millrace.sdk.change.Capture;
import dev.millrace.sdk.change.Change;
import dev.millrace.sdk.change.ChangeSink;
import dev.millrace.sdk.change.Goal;
import dev.millrace.sdk.change.LostPositionException;
import dev.millrace.sdk.change.Tracked;
import dev.millrace.sdk.connector.Context;
import dev.millrace.sdk.connector.Options;
import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.internal.Digests;
import dev.millrace.sdk.internal.values.Equalities;
import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.Table;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.source.SchemaChangedException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Asks a harvester what has changed since a position. The next position is taken first, so a change may come twice but is
 * never missed, and deletes are asked for before the rows that may have taken their keys again.
 */
public final class HarvesterCapture implements Capture {
    private static final String FORMAT = "code1;";
    private static final Duration LONGEST_SILENCE = Duration.ofSeconds(1);

    private final Harvester harvester;
    private final HarvesterSource source;
    private final Setup setup;
    private final String version;
    // Only the thread that reads asks the class again, so no other waits for a call that the target is holding up.
    private final Map<TableName, String> shapes = new ConcurrentHashMap<>();
    private final CountDownLatch cancelled = new CountDownLatch(1);

    /** Takes the harvester over. */
    public HarvesterCapture(Harvester harvester, Options options, Context context) {
        this.harvester = harvester;
        source = new HarvesterSource(harvester, options, context);
        setup = Setup.of(options);
        version = harvester.version();
    }

    @Override
    public List<String> problems(List<Tracked> tables) {
        return harvester.isIncremental()
                ? List.of()
                : List.of(
                        "--changes needs a harvester with the methods position, changed and deleted. Add them, or leave --changes out to read it whole.");
    }

    @Override
    public String prepare(List<Tracked> tables, @Nullable String position) {
        return FORMAT + (position == null ? harvester.position() : since(position));
    }

    @Override
    public Map<TableName, String> shapes(List<TableName> tables) {
        return tables.stream()
                .collect(Collectors.toMap(
                        table -> table, table -> shapes.computeIfAbsent(table, name -> shape(name, version))));
    }

    @Override
    public void read(List<Tracked> tables, String position, Goal goal, ChangeSink sink) {
        String since = since(position);
        while (true) {
            Instant time = Instant.now();
            requireSameShapes(tables);
            String next = harvester.position();
            for (Tracked table : tables) {
                read(table, since, sink.table(table.name()));
            }
            since = next;
            sink.mark(FORMAT + since, time);
            if (!(goal instanceof Goal.Endless endless)) {
                return;
            }
            for (long left = endless.interval().toMillis(); left > 0; left -= LONGEST_SILENCE.toMillis()) {
                pause(Math.min(left, LONGEST_SILENCE.toMillis()));
                sink.mark(FORMAT + since, time);
            }
        }
    }

    @Override
    public void acknowledge(String position) {}

    @Override
    public Backlog backlog(String position) {
        return new Backlog(!since(position).equals(harvester.position()), "nothing");
    }

    @Override
    public List<String> teardown() {
        return List.of();
    }

    @Override
    public void cancel() {
        cancelled.countDown();
        harvester.cancel();
    }

    @Override
    public void close() {
        harvester.close();
    }

    /** A row that leaves the filter must be seen, so the class is given only the parameters that rows do not show. */
    private void read(Tracked table, String since, ChangeSink.TableSink sink) {
        List<Column> columns = table.request().columns();
        Equalities parameters = source.unchecked(table.request().selection());
        source.read(Query.Of.DELETED, table.table(), table.key(), parameters, since, keys -> {
            keys.rejections().values().stream().findFirst().ifPresent(why -> {
                throw new MillraceException("The harvester's deleted gives a key of " + table.name()
                        + " that cannot be read: " + why.reason() + ". Correct the class.");
            });
            sink.addAll(
                    keys.withColumns(columns.stream()
                            .map(column -> table.key().contains(column.name())
                                    ? keys.column(table.key().indexOf(column.name()))
                                    : Vector.ofNulls(column.type(), keys.size()))
                            .toList()),
                    Change.DELETE);
        });
        source.read(
                Query.Of.CHANGED,
                table.table(),
                columns.stream().map(Column::name).toList(),
                parameters,
                since,
                rows -> sink.addAll(rows, Change.UPDATE));
    }

    private void requireSameShapes(List<Tracked> tables) {
        String now = harvester.version();
        for (Tracked table : tables) {
            String shape = shape(table.name(), now);
            String earlier = shapes.put(table.name(), shape);
            if (earlier != null && !earlier.equals(shape)) {
                throw new SchemaChangedException(
                        "The harvester's code, or the columns of " + table.name() + ", changed.");
            }
        }
    }

    /** Other code, or another connection, may give other values for rows that have not changed. */
    private String shape(TableName table, String code) {
        Table now = harvester.describe(table.name());
        return Digests.nameFor(String.join(
                "\0",
                code,
                setup.connection(),
                setup.user(),
                now.columnNames().toString(),
                now.types().toString(),
                now.key().toString()));
    }

    private void pause(long millis) {
        try {
            if (cancelled.await(millis, TimeUnit.MILLISECONDS)) {
                throw new CancellationException();
            }
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new CancellationException();
        }
    }

    private static String since(String position) {
        if (!position.startsWith(FORMAT)) {
            throw new LostPositionException("A harvester's position starts with " + FORMAT + " and this one does not");
        }
        return position.substring(FORMAT.length());
    }
}
