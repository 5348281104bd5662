package dev.millrace.sql.mysql.binlog;

import dev.millrace.sdk.batch.Batch;
import dev.millrace.sdk.batch.Vector;
import dev.millrace.sdk.change.Change;
import dev.millrace.sdk.change.ChangeSink;
import dev.millrace.sdk.change.Tracked;
import dev.millrace.sdk.connector.Context;
import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.source.SchemaChangedException;
import dev.millrace.sql.mysql.binlog.event.Event;
import dev.millrace.sql.mysql.binlog.event.RowImages;
import dev.millrace.sql.mysql.binlog.event.TableMap;
import dev.millrace.sql.mysql.binlog.value.ValueReader;
import dev.millrace.sql.mysql.binlog.value.ValueReaders;
import dev.millrace.sql.mysql.catalog.MysqlType;
import dev.millrace.sql.mysql.catalog.Server;
import dev.millrace.sql.mysql.catalog.TableShape;
import dev.millrace.sql.mysql.read.RowValues;
import dev.millrace.sql.mysql.read.ZeroDates;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Turns the row events of one tracked table into changes. For one thread. */
final class TableFeed {
    private static final MysqlType HASH = MysqlType.parse("bigint");

    private final Tracked table;
    private final TableShape shape;
    private final Server server;
    private final ChangeSink.TableSink sink;
    private final RowValues values;
    private final ValueReaders choices;
    // Where each of the request's columns is in the table, and which of them are of the key.
    private final int[] places;
    private final boolean[] ofKey;
    private final int[] key;
    private final Change insertion;
    private final ValueReader[] readers;
    private List<TableMap.Slot> slots = List.of();
    private RowImages rows = new RowImages(slots);

    TableFeed(
            Origin origin,
            Tracked table,
            TableShape shape,
            ZeroDates zeroDates,
            Context context,
            ChangeSink.TableSink sink) {
        this.table = table;
        this.shape = shape;
        this.sink = sink;
        server = origin.server();
        List<Column> columns = table.request().columns();
        values = new RowValues(table.name().toString(), columns);
        choices = new ValueReaders(origin.sessions(), table.request(), zeroDates, context, values);
        places = columns.stream()
                .mapToInt(column -> shape.indexOf(column.name()))
                .toArray();
        key = table.key().stream().mapToInt(shape::indexOf).toArray();
        ofKey = new boolean[places.length];
        for (int column = 0; column < places.length; column++) {
            ofKey[column] = table.key().contains(columns.get(column).name());
        }
        readers = new ValueReader[places.length];
        // A table without snapshots may have been loaded with rows that the log has yet to insert.
        insertion = shape.engine().matches("(?i)InnoDB|RocksDB") ? Change.INSERT : Change.UPDATE;
    }

    /**
     * Whether rows that are logged like this are those of a shape. They may lack columns that were added later, and
     * MariaDB follows them with the hidden hash of each long unique key.
     */
    static boolean fits(Server server, TableShape shape, List<TableMap.Slot> slots) {
        List<TableShape.Field> fields = shape.fields();
        return IntStream.range(0, slots.size())
                .allMatch(index -> index < fields.size()
                        ? ValueReaders.fits(fields.get(index).type(), slots.get(index))
                        : server.mariaDb() && ValueReaders.fits(HASH, slots.get(index)));
    }

    /** Prepares for rows that are logged like this, or says that they are not those of the table's shape. */
    boolean expect(List<TableMap.Slot> logged) {
        if (logged.equals(slots)) {
            return true;
        }
        List<TableShape.Field> fields = shape.fields();
        if (!fits(server, shape, logged)
                || IntStream.of(key).anyMatch(place -> place >= logged.size())
                || fields.stream()
                        .skip(logged.size())
                        .anyMatch(field -> Filling.of(field, server).isEmpty())) {
            return false;
        }
        for (int column = 0; column < places.length; column++) {
            TableShape.Field field = fields.get(places[column]);
            if (places[column] < logged.size()) {
                readers[column] = choices.of(column, field.type(), logged.get(places[column]));
            } else {
                Vector filling = Filling.of(field, server)
                        .orElseThrow()
                        .as(table.request().columns().get(column).type());
                readers[column] = (data, from, to, out) -> out.addFrom(filling, 0);
            }
        }
        slots = logged;
        rows = new RowImages(logged);
        return true;
    }

    /** Gives the sink an event's changes and returns null, or says as the end of a sentence why it cannot. */
    @Nullable
    String accept(Event event) {
        String problem = rows.open(event);
        if (problem != null) {
            return problem;
        }
        Event.Kind kind = event.kind();
        if ((kind != Event.Kind.INSERT && !has(rows.before(), key))
                || (kind != Event.Kind.DELETE && !has(rows.after(), places))) {
            return "a session logged only some of its columns, with binlog_row_image";
        }
        try {
            giveAll(kind);
            return null;
        } catch (SchemaChangedException unfit) {
            String said = unfit.getMessage();
            return Character.toLowerCase(said.charAt(0)) + said.substring(1, said.length() - 1);
        }
    }

    private void giveAll(Event.Kind kind) {
        while (rows.next()) {
            if (kind == Event.Kind.INSERT) {
                give(rows.after(), insertion);
            } else if (kind == Event.Kind.DELETE) {
                give(rows.before(), Change.DELETE);
            } else if (rows.changes(key)) {
                give(rows.before(), Change.DELETE);
                give(rows.after(), Change.MOVE);
            } else {
                give(rows.after(), Change.UPDATE);
            }
        }
    }

    private boolean has(RowImages.Image image, int[] columns) {
        for (int place : columns) {
            if (place < slots.size() && !image.has(place)) {
                return false;
            }
        }
        return true;
    }

    private void give(RowImages.Image image, Change change) {
        Batch batch = sink.batch();
        byte[] data = rows.data();
        int width = slots.size();
        for (int column = 0; column < places.length; column++) {
            int place = places[column];
            Vector out = batch.column(column);
            if ((change == Change.DELETE && !ofKey[column]) || (place < width && image.isNull(place))) {
                out.addNull();
            } else if (place < width) {
                readers[column].read(data, image.start(place), image.end(place), out);
            } else {
                readers[column].read(data, 0, 0, out);
            }
        }
        values.finish(batch);
        sink.end(change);
    }
}
