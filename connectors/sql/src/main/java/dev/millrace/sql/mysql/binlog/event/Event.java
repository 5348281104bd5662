package dev.millrace.sql.mysql.binlog.event;

import dev.millrace.sdk.batch.Batch;
import java.util.Arrays;

/**
 * One event, whose body is {@code data[from..to)}. The bytes are valid until the next is read.
 *
 * @param code its type's number
 * @param time in seconds since 1970
 * @param whole false if it is too large to hold, so that only its start is here
 */
@SuppressWarnings("ArrayRecordComponent") // Events are never compared.
public record Event(Kind kind, int code, long time, byte[] data, int from, int to, boolean whole) {
    /** The most that is held of one event: an update of the largest record. */
    public static final int MOST_BYTES = 2 * Batch.MAX_RECORD_BYTES + (1 << 20);

    /** What an event means to a reader. */
    public enum Kind {
        /** The start of a transaction, or of a statement that stands alone. */
        GTID,
        QUERY,
        TABLE_MAP,
        INSERT,
        UPDATE,
        DELETE,
        COMMIT,
        XA_PREPARE,
        /** A whole transaction that MySQL has compressed. */
        PAYLOAD,
        /** The server knows that it has failed to log something. */
        INCIDENT,
        /** The start of a file. */
        FORMAT,
        /** The orderly end of a file. */
        END_OF_FILE,
        HEARTBEAT,
        /** It changes no row. */
        OTHER,
        UNKNOWN;

        static Kind of(int code) {
            return switch (code) {
                case 33, 34, 42, MARIADB_GTID -> GTID;
                case 2, LOAD_QUERY, COMPRESSED_QUERY -> QUERY;
                case 19 -> TABLE_MAP;
                case 23, 30, 166, 169 -> INSERT;
                case 24, 31, PARTIAL_UPDATE, 167, 170 -> UPDATE;
                case 25, 32, 168, 171 -> DELETE;
                case 16 -> COMMIT;
                case 38 -> XA_PREPARE;
                case 40 -> PAYLOAD;
                case 26 -> INCIDENT;
                case 15 -> FORMAT;
                case 3, ROTATE -> END_OF_FILE;
                case 27, 41 -> HEARTBEAT;
                // What goes with a statement, a LOAD DATA's content, notes, and lists of GTIDs.
                case 5, 9, 11, 13, 14, 17, 28, 29, 35, 36, 37, 160, 161, 163, 164 -> OTHER;
                default -> UNKNOWN;
            };
        }
    }

    static final int ROTATE = 4;
    static final int LOAD_QUERY = 18;
    static final int PARTIAL_UPDATE = 39;
    static final int MARIADB_GTID = 162;
    static final int COMPRESSED_QUERY = 165;
    private static final int STANDALONE = 1;
    private static final int PREPARED_XA = 64;

    public boolean hasRows() {
        return kind == Kind.INSERT || kind == Kind.UPDATE || kind == Kind.DELETE;
    }

    /** The number that a table map gives its table, and by which rows name it. */
    public long tableId() {
        return Bytes.little(data, from, 6);
    }

    /** Whether a GTID stands for BEGIN too, as most of MariaDB's do. */
    public boolean begins() {
        return code == MARIADB_GTID && (data[from + 12] & STANDALONE) == 0;
    }

    /** Whether a GTID stands for XA START too. */
    public boolean beginsXa() {
        return code == MARIADB_GTID && (data[from + 12] & PREPARED_XA) != 0;
    }

    /** Whether an XA_PREPARE is really a commit in one phase. */
    public boolean commitsXa() {
        return data[from] != 0;
    }

    public int length() {
        return to - from;
    }

    public boolean hasBodyOf(Event other) {
        return Arrays.equals(data, from, to, other.data, other.from, other.to);
    }

    /** The same event, in bytes that last. */
    public Event copy() {
        return new Event(kind, code, time, Arrays.copyOfRange(data, from, to), 0, length(), whole);
    }
}
