package dev.millrace.bus.broker;

import dev.millrace.sdk.batch.ByteSink;
import dev.millrace.sdk.internal.values.Fields;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * A message as a broker carries it. Each text is empty where there is none.
 *
 * @param destination the queue, topic or exchange, if it is not the endpoint's
 * @param route the routing key, if it is not the endpoint's
 * @param id what its sender calls it, if not by its delivery id
 * @param delivery Millrace's own id, which a message keeps when it is sent again
 * @param key messages with one key must stay in order
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record Letter(
        String destination, String route, String id, String delivery, String key, String name, byte[] body) {
    /** The header that has the delivery id. */
    public static final String DELIVERY = "millrace-delivery";

    /** The id that its subscriber sees. */
    public String shownId() {
        return id.isEmpty() ? delivery : id;
    }

    public void write(ByteSink out) {
        Fields.put(destination, out);
        Fields.put(route, out);
        Fields.put(id, out);
        Fields.put(delivery, out);
        Fields.put(key, out);
        Fields.put(name, out);
        Fields.put(body, out);
    }

    public static Letter read(ByteBuffer in) {
        return new Letter(
                Fields.text(in),
                Fields.text(in),
                Fields.text(in),
                Fields.text(in),
                Fields.text(in),
                Fields.text(in),
                Fields.bytes(in));
    }

    public static byte[] pack(List<Letter> letters) {
        ByteSink out = new ByteSink(1024);
        letters.forEach(letter -> letter.write(out));
        return out.toArray();
    }

    public static List<Letter> unpack(byte[] packed) {
        List<Letter> letters = new ArrayList<>();
        for (ByteBuffer in = ByteBuffer.wrap(packed); in.hasRemaining(); ) {
            letters.add(read(in));
        }
        return letters;
    }
}
