package dev.millrace.sql.postgres.copy;

import dev.millrace.sdk.batch.Batch;
import dev.millrace.sdk.batch.ByteSink;
import dev.millrace.sdk.batch.EncodedRows;
import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.text.TextCodec;
import dev.millrace.sql.postgres.catalog.PostgresTypes;
import java.util.BitSet;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Writes batches in COPY's text format, which is the only one that takes a native type's text. */
final class TextEncoder {
    private static final byte[] NULL = {'\\', 'N'};

    private static final Pattern PAST_CENTS = Pattern.compile("\\.\\d\\d0*[1-9]");

    private final List<TextCodec> codecs;
    private final BitSet money = new BitSet();

    TextEncoder(List<Column> columns) {
        codecs = columns.stream().map(column -> TextCodec.of(column.type())).toList();
        IntStream.range(0, columns.size())
                .filter(index -> PostgresTypes.declare(columns.get(index)).matches("money(\\[])?"))
                .forEach(money::set);
    }

    EncodedRows encode(Batch batch) {
        ByteSink out = new ByteSink((int) batch.dataBytes() + 12 * batch.size() * batch.width());
        ByteSink text = new ByteSink(64);
        for (int row = 0; row < batch.size(); row++) {
            for (int column = 0; column < codecs.size(); column++) {
                if (batch.column(column).isNull(row)) {
                    out.put(NULL);
                } else {
                    text.resize(0);
                    codecs.get(column).format(batch.column(column), row, text);
                    if (money.get(column) && PAST_CENTS.matcher(text.toString()).find()) {
                        // The server would round it. Spelled like this, it is refused with a reason that explains
                        // itself.
                        text.put(" has fractions of a cent");
                    }
                    escape(text.array(), text.size(), out);
                }
                out.put(column + 1 == codecs.size() ? '\n' : '\t');
            }
        }
        return new EncodedRows(out, batch.size());
    }

    private static void escape(byte[] text, int length, ByteSink out) {
        int plain = 0;
        for (int at = 0; at < length; at++) {
            int letter = switch (text[at]) {
                case '\\' -> '\\';
                case '\t' -> 't';
                case '\n' -> 'n';
                case '\r' -> 'r';
                // A raw NUL would cut the value short on some servers. Escaped, it is refused on all.
                case 0 -> 0;
                default -> -1;
            };
            if (letter >= 0) {
                out.put(text, plain, at);
                out.put('\\');
                if (letter == 0) {
                    out.put("000");
                } else {
                    out.put(letter);
                }
                plain = at + 1;
            }
        }
        out.put(text, plain, length);
    }
}
