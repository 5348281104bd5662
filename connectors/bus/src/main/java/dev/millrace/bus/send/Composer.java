package dev.millrace.bus.send;

import dev.millrace.bus.broker.Letter;
import dev.millrace.bus.envelope.Header;
import dev.millrace.bus.json.RowWriter;
import dev.millrace.bus.json.Schema;
import dev.millrace.sdk.batch.Batch;
import dev.millrace.sdk.batch.ByteSink;
import dev.millrace.sdk.batch.Operation;
import dev.millrace.sdk.batch.RawRecord;
import dev.millrace.sdk.batch.Vector;
import dev.millrace.sdk.connector.Option;
import dev.millrace.sdk.connector.Options;
import dev.millrace.sdk.error.UsageException;
import dev.millrace.sdk.internal.Suggestions;
import dev.millrace.sdk.message.Message;
import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.Kind;
import dev.millrace.sdk.schema.Table;
import dev.millrace.sdk.text.TextCodec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Makes the letters for one table's rows. For one thread. */
final class Composer {
    private static final int ABSENT = -1;

    private final Table table;
    private final Stationery stationery;
    private final String queue;
    private final String replyTo;
    private final boolean forwards;
    private final String schema;
    private final RowWriter rows;
    private final RowWriter keys;
    private final int[] key;
    private final int topic;
    private final int route;
    private final int label;
    private final int id;
    private final int body;
    private final Map<String, String> names = new HashMap<>();
    private final ByteSink value = new ByteSink(1024);

    Composer(Table table, Options options, Stationery stationery, String queue, String replyTo) {
        this.table = table;
        this.stationery = stationery;
        this.queue = queue;
        this.replyTo = replyTo;
        forwards = Message.isShape(table);
        schema = Schema.format(table.columns(), table.key());
        key = table.key().stream().mapToInt(table.columnNames()::indexOf).toArray();
        rows = new RowWriter(table.columns(), stationery.hasEnvelopes());
        keys = new RowWriter(keyColumns(), stationery.hasEnvelopes());
        topic = place(options, SendOptions.TOPIC_COLUMN);
        route = place(options, SendOptions.ROUTING_KEY_COLUMN);
        label = route == ABSENT ? place(options, SendOptions.KEY_COLUMN) : route;
        id = place(options, SendOptions.ID_COLUMN);
        body = place(options, SendOptions.BODY_COLUMN);
    }

    String schema() {
        return schema;
    }

    /** Whether a reader can tell a column that is left out from one that is NULL. */
    boolean marksUnchanged() {
        return stationery.hasEnvelopes();
    }

    /** Whether its messages go to the endpoint's queue under their rows' keys, and not as the user has said. */
    boolean makesItsOwnKeys() {
        return !forwards && topic == ABSENT && label == ABSENT;
    }

    List<Column> keyColumns() {
        return IntStream.of(key).mapToObj(table.columns()::get).toList();
    }

    /** Whether other columns than the key say where a row's messages go, or what they are. A delete has none of those. */
    boolean needsWholeRows() {
        return IntStream.of(topic, label, id, body)
                .anyMatch(place -> place != ABSENT && !Arrays.equals(key, new int[] {place}));
    }

    /** The text of a row's key. A batch of deletes has no other columns. */
    List<@Nullable String> key(Batch batch, int row) {
        List<@Nullable String> texts = new ArrayList<>(key.length);
        for (int index = 0; index < key.length; index++) {
            texts.add(TextCodec.text(batch.column(batch.operation() == Operation.DELETE ? index : key[index]), row));
        }
        return texts;
    }

    /** A row's value, valid until the next call. */
    ByteSink value(Batch batch, int row) {
        value.resize(0);
        int whole =
                !forwards ? body : batch.column(batch.width() - 1).isNull(row) ? batch.width() - 2 : batch.width() - 1;
        if (batch.operation() == Operation.DELETE) {
            keys.write(batch, row, value);
        } else if (whole == ABSENT) {
            rows.write(batch, row, value);
        } else if (!batch.column(whole).isNull(row)) {
            Vector values = batch.column(whole);
            if (values.type().kind() == Kind.BINARY) {
                value.put(values.bytes(), values.start(row), values.end(row));
            } else {
                TextCodec.of(values.type()).format(values, row, value);
            }
        }
        return value;
    }

    /** The letter for the row whose {@link #value} was asked for last. */
    Letter letter(Batch batch, int row, String action) {
        String delivery = stationery.nextDelivery();
        if (forwards) {
            String given = text(batch, 0, row);
            return stationery.letter(
                    "",
                    "",
                    new Header(
                            delivery,
                            given,
                            text(batch, 1, row),
                            text(batch, 2, row),
                            text(batch, 3, row),
                            text(batch, 4, row),
                            "",
                            replyTo),
                    value);
        }
        String destination = text(batch, topic, row);
        String given = text(batch, id, row);
        String labelled = text(batch, label, row);
        String own = !labelled.isEmpty()
                ? labelled
                : key.length == 0 ? table.name().name() : RawRecord.line(key(batch, row));
        String name = names.computeIfAbsent(action, unseen -> table.name().name() + "." + action);
        return stationery.letter(
                destination,
                text(batch, route, row),
                new Header(
                        delivery,
                        given,
                        destination.isEmpty() ? queue : destination,
                        body == ABSENT ? Message.ROW : "raw",
                        own,
                        name,
                        body == ABSENT ? schema : "",
                        replyTo),
                value);
    }

    private static String text(Batch batch, int place, int row) {
        return place == ABSENT
                ? ""
                : Objects.requireNonNullElse(
                        TextCodec.text(batch.column(batch.operation() == Operation.DELETE ? 0 : place), row), "");
    }

    private int place(Options options, Option option) {
        return options.text(option)
                .map(name -> {
                    int place = Column.indexOf(name, table.columnNames());
                    if (place < 0) {
                        throw new UsageException(
                                "The option " + option.name() + " names " + name + ", which " + table.name()
                                        + " does not send. " + Suggestions.forUnknown(name, table.columnNames()));
                    }
                    return place;
                })
                .orElse(ABSENT);
    }
}
