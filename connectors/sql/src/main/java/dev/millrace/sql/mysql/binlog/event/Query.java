package dev.millrace.sql.mysql.binlog.event;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A statement, as the session that ran it sent it.
 *
 * @param database the session's current one, or empty
 * @param text null if it is too long to hold
 * @param collation the number of the text's own
 */
@SuppressWarnings("ArrayRecordComponent") // Queries are never compared.
public record Query(String database, byte @Nullable [] text, int collation, long sqlMode) {
    private static final int HEADER = 13;
    private static final int UTF8 = 33;
    private static final long ANSI_QUOTES = 1 << 2;
    private static final long NO_BACKSLASH_ESCAPES = 1 << 20;

    public static Query of(Event event) {
        byte[] data = event.data();
        int databaseLength = data[event.from() + 8] & 0xFF;
        int at = event.from() + (event.code() == Event.LOAD_QUERY ? 2 * HEADER : HEADER);
        int databaseAt = at + (int) Bytes.little(data, event.from() + 11, 2);
        int collation = UTF8;
        long sqlMode = 0;
        // The session's settings, each after its code. The ones that matter here come first.
        while (at < databaseAt) {
            int code = data[at++];
            if (code == 1) {
                sqlMode = Bytes.little(data, at, Long.BYTES);
            } else if (code == 4) {
                collation = (int) Bytes.little(data, at, 2);
            }
            at = switch (code) {
                case 0, 3 -> at + 4;
                case 1 -> at + Long.BYTES;
                case 6 -> at + 1 + data[at];
                default -> databaseAt;
            };
        }
        return new Query(
                new String(data, databaseAt, databaseLength, UTF_8),
                text(event, databaseAt + databaseLength + 1),
                collation,
                sqlMode);
    }

    private static byte @Nullable [] text(Event event, int from) {
        if (!event.whole()) {
            return null;
        }
        if (event.code() != Event.COMPRESSED_QUERY) {
            return Arrays.copyOfRange(event.data(), from, event.to());
        }
        return Bytes.inflatedLength(event.data(), from) > Event.MOST_BYTES
                ? null
                : Bytes.inflate(event.data(), from, event.to());
    }

    /** Whether double quotes are around names, and not strings. */
    public boolean quotesNames() {
        return (sqlMode & ANSI_QUOTES) != 0;
    }

    public boolean hasEscapes() {
        return (sqlMode & NO_BACKSLASH_ESCAPES) == 0;
    }
}
