package dev.millrace.code.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.jr.ob.JSON;
import dev.millrace.code.harvester.Query;
import dev.millrace.sdk.batch.Batch;
import dev.millrace.sdk.batch.ByteSink;
import dev.millrace.sdk.batch.Operation;
import dev.millrace.sdk.batch.Vector;
import dev.millrace.sdk.internal.values.JsonText;
import dev.millrace.sdk.schema.Kind;
import dev.millrace.sdk.text.TextCodec;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A batch as a reply, with no object for a value on the way out. */
public final class RowFrames {
    private static final byte[] NULL = "null".getBytes(UTF_8);
    private static final JsonFactory PARSERS = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNumberLength(Protocol.LARGEST_REPLY)
                    .maxStringLength(Protocol.LARGEST_REPLY)
                    .build())
            .build();

    private RowFrames() {}

    /** Some rows, and whether more may follow. */
    public record Page(Batch batch, boolean more) {}

    /** Takes null for no rows. Rejects come first, where the router sees them without parsing. */
    public static ByteSink write(@Nullable Batch batch, boolean more) {
        ByteSink out =
                new ByteSink(batch == null ? 64 : (int) batch.dataBytes() + 16 * batch.size() * batch.width() + 64);
        out.put('{');
        if (batch != null && !batch.rejections().isEmpty()) {
            putRejects(batch, out);
        }
        out.put("\"count\":" + (batch == null ? 0 : batch.size()) + ",\"more\":" + more + ",\"rows\":[");
        if (batch != null) {
            TextCodec[] codecs = IntStream.range(0, batch.width())
                    .mapToObj(column -> TextCodec.of(batch.column(column).type()))
                    .toArray(TextCodec[]::new);
            for (int row = 0; row < batch.size(); row++) {
                putRow(batch, row, codecs, out);
            }
        }
        out.put("]}");
        return out;
    }

    /** Reads a reply to a query, or throws the failure that it is. */
    public static Page read(ByteSink frame, Query query, long firstLocator) throws IOException {
        Map<String, @Nullable Object> others = new HashMap<>();
        Packet packet = new Packet(others);
        Batch batch = null;
        try (JsonParser parser = PARSERS.createParser(frame.array(), 0, frame.size())) {
            parser.nextToken();
            for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
                parser.nextToken();
                if (name.equals("rows")) {
                    batch = readRows(
                            parser, query, (int) Math.min(packet.number("count", 0), frame.size()), firstLocator);
                } else {
                    others.put(name, JSON.std.anyFrom(parser));
                }
            }
        }
        packet.orThrow();
        if (batch == null) {
            throw new IOException("its reply has no rows");
        }
        for (Packet reject : packet.packets("rejects")) {
            batch.reject((int) reject.number("row", 0), reject.text("reason"), query.record(reject.text("record")));
        }
        return new Page(batch, packet.flag("more"));
    }

    private static void putRejects(Batch batch, ByteSink out) {
        String before = "\"rejects\":[";
        for (Map.Entry<Integer, Batch.Rejection> reject : batch.rejections().entrySet()) {
            out.put(before);
            out.put(Packet.of(
                            "row",
                            reject.getKey(),
                            "reason",
                            reject.getValue().reason(),
                            "record",
                            new String(
                                    requireNonNull(reject.getValue().record()).bytes(), UTF_8))
                    .write()
                    .toArray());
            before = ",";
        }
        out.put("],");
    }

    private static void putRow(Batch batch, int row, TextCodec[] codecs, ByteSink out) {
        if (row > 0) {
            out.put(',');
        }
        for (int column = 0; column < codecs.length; column++) {
            out.put(column == 0 ? '[' : ',');
            if (batch.column(column).isNull(row)) {
                out.put(NULL);
            } else {
                JsonText.value(batch.column(column), row, codecs[column], out);
            }
        }
        out.put(']');
    }

    private static Batch readRows(JsonParser parser, Query query, int count, long firstLocator) throws IOException {
        Batch batch = new Batch(
                query.types().stream()
                        .map(type -> new Vector(type, count, 16 * count))
                        .toList(),
                count,
                Operation.WRITE);
        TextCodec[] codecs = query.types().stream().map(TextCodec::of).toArray(TextCodec[]::new);
        while (batch.size() < count && parser.nextToken() == JsonToken.START_ARRAY) {
            for (int column = 0; column < codecs.length; column++) {
                readValue(parser, codecs[column], batch.column(column));
            }
            if (parser.nextToken() != JsonToken.END_ARRAY) {
                throw new IOException("a row has too many values");
            }
            batch.endRow(firstLocator + batch.size());
        }
        if (batch.size() < count || parser.nextToken() != JsonToken.END_ARRAY) {
            throw new IOException("its reply has more or fewer rows than it says");
        }
        return batch;
    }

    private static void readValue(JsonParser parser, TextCodec codec, Vector out) throws IOException {
        JsonToken token = parser.nextToken();
        if (token == JsonToken.VALUE_NULL) {
            out.addNull();
        } else if (token == JsonToken.VALUE_NUMBER_INT && out.type().kind() == Kind.INT64) {
            out.addLong(parser.getLongValue());
        } else {
            byte[] text =
                    token != null && token.isScalarValue() ? parser.getText().getBytes(UTF_8) : null;
            if (text == null
                    || !((text.length > 0 && codec.parsePlain(text, 0, text.length, out))
                            || codec.parse(text, 0, text.length, out) == null)) {
                throw new IOException("a value is no " + out.type() + ", so its table may have changed");
            }
        }
    }
}
