package dev.millrace.bus.envelope;

import dev.millrace.sdk.batch.ByteSink;
import dev.millrace.sdk.internal.values.Fields;
import java.nio.ByteBuffer;

/**
 * What an envelope says in the clear. Each text is empty where there is none.
 *
 * @param schema a row's columns and key
 * @param replyTo the queue for its receipt
 */
public record Header(
        String delivery, String id, String topic, String type, String key, String name, String schema, String replyTo) {
    /** The id that its subscriber sees. */
    public String shownId() {
        return id.isEmpty() ? delivery : id;
    }

    void write(ByteSink out) {
        Fields.put(delivery, out);
        Fields.put(id, out);
        Fields.put(topic, out);
        Fields.put(type, out);
        Fields.put(key, out);
        Fields.put(name, out);
        Fields.put(schema, out);
        Fields.put(replyTo, out);
    }

    /** Shares the texts that are as in an earlier one, since many are kept at once. */
    static Header read(ByteBuffer in, Header earlier) {
        return new Header(
                Fields.text(in),
                text(in, earlier.id),
                text(in, earlier.topic),
                text(in, earlier.type),
                Fields.text(in),
                text(in, earlier.name),
                text(in, earlier.schema),
                text(in, earlier.replyTo));
    }

    private static String text(ByteBuffer in, String likely) {
        String text = Fields.text(in);
        return text.equals(likely) ? likely : text;
    }
}
