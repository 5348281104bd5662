package dev.millrace.bus.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonToken;
import dev.millrace.bus.envelope.BadMessageException;
import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.DataType;
import dev.millrace.sdk.schema.Kind;
import dev.millrace.sdk.schema.Table;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.schema.Typing;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The shape of plain JSON messages, which grows with each that is seen. For one thread. */
public final class Inference {
    private static final int MOST_COLUMNS = 1000;
    private static final int LONGEST_NAME = 63;

    private final TableName name;
    // By the name in lower case, since some targets cannot tell cases apart.
    private final Map<String, Column> columns = new LinkedHashMap<>();
    private Table shape;

    public Inference(String table) {
        name = TableName.of(table);
        shape = new Table(name, List.of());
    }

    /** That of all messages so far. */
    public Table shape() {
        return shape;
    }

    /** Returns the text of a message's members. One that no table could take is a {@link BadMessageException}, and leaves no trace. */
    public Map<String, byte @Nullable []> learn(byte[] json) {
        Map<String, byte @Nullable []> values = new HashMap<>();
        Map<String, Column> grown = new LinkedHashMap<>();
        Members.read(json, (member, first, text) -> {
            String folded = member.toLowerCase(Locale.ROOT);
            Column known = grown.getOrDefault(folded, columns.get(folded));
            if (values.containsKey(member)
                    || (known == null ? !isUsable(member) : !known.name().equals(member))) {
                throw new BadMessageException(
                        "the name \"" + member + "\" is repeated, in any case, or is not fit for a column");
            }
            values.put(member, text);
            Column wider = widen(known, member, first, text);
            if (!wider.equals(known)) {
                grown.put(folded, wider);
            }
        });
        if (values.isEmpty()
                || columns.size()
                                + grown.keySet().stream()
                                        .filter(key -> !columns.containsKey(key))
                                        .count()
                        > MOST_COLUMNS) {
            throw new BadMessageException("it has no members, or would make more than " + MOST_COLUMNS + " columns");
        }
        if (!grown.isEmpty()) {
            columns.putAll(grown);
            shape = new Table(name, List.copyOf(columns.values()));
        }
        return values;
    }

    private static Column widen(@Nullable Column known, String name, JsonToken first, byte @Nullable [] text) {
        if (text == null) {
            return known == null ? new Column(name, DataType.TEXT, Typing.UNKNOWN) : known;
        }
        DataType type = DataType.of(
                switch (first) {
                    case VALUE_TRUE, VALUE_FALSE -> Kind.BOOLEAN;
                    case VALUE_NUMBER_INT ->
                        new BigInteger(new String(text, 0, Math.min(text.length, 21), UTF_8)).bitLength() < Long.SIZE
                                ? Kind.INT64
                                : Kind.DECIMAL;
                    case VALUE_NUMBER_FLOAT -> Kind.DECIMAL;
                    case VALUE_STRING -> Kind.TEXT;
                    default -> Kind.JSON;
                });
        return new Column(
                name,
                known == null || known.typing() == Typing.UNKNOWN
                        ? type
                        : known.type().widen(type),
                Typing.INFERRED);
    }

    private static boolean isUsable(String name) {
        return !name.isBlank()
                && name.equals(name.stripTrailing())
                && name.indexOf(0) < 0
                && name.getBytes(UTF_8).length <= LONGEST_NAME
                && !name.startsWith(TableName.RESERVED_PREFIX);
    }
}
