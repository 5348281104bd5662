package dev.millrace.sql.mysql.binlog.value;

import dev.millrace.sdk.batch.Vector;
import dev.millrace.sql.mysql.binlog.event.Bytes;
import dev.millrace.sql.mysql.binlog.event.TableMap;
import dev.millrace.sql.mysql.read.TemporalReader;
import org.jspecify.annotations.Nullable;

/** Dates and times as tables store them. Each method answers as its {@link TemporalReader} does. */
final class PackedTime {
    private static final long SECOND = 1_000_000;
    // The microseconds in one unit of a fraction, by its bytes.
    private static final int[] UNITS = {0, 10_000, 100, 1};

    private PackedTime() {}

    static @Nullable String read(
            TableMap.Storage storage, byte[] data, int from, int to, TemporalReader reader, Vector out) {
        return switch (storage) {
            case DATE -> {
                int date = (int) Bytes.little(data, from, 3);
                yield reader.readDate(date >> 9, date >> 5 & 15, date & 31, 0, out);
            }
            case DATETIME -> {
                long whole = Bytes.big(data, from, 5) - (1L << 39);
                int months = (int) (whole >> 22);
                yield reader.readDate(
                        months / 13,
                        months % 13,
                        (int) (whole >> 17 & 31),
                        clock(whole & 0x1FFFF) + fraction(data, from + 5, to),
                        out);
            }
            case TIMESTAMP -> reader.readInstant(Bytes.big(data, from, 4) * SECOND + fraction(data, from + 4, to), out);
            case TIME -> {
                // The clock and its fraction are one signed number.
                int bits = Byte.SIZE * (to - from - 3);
                long signed = Bytes.big(data, from, to - from) - (1L << (23 + bits));
                long span = Math.abs(signed);
                yield reader.readTime(
                        signed < 0, clock(span >> bits) + (span & ((1L << bits) - 1)) * UNITS[to - from - 3], out);
            }
            case OLD_TIMESTAMP -> reader.readInstant(Bytes.little(data, from, 4) * SECOND, out);
            case OLD_TIME -> {
                long digits = Bytes.signed(Bytes.little(data, from, 3), 3);
                yield reader.readTime(digits < 0, decimalClock(Math.abs(digits)), out);
            }
            case OLD_DATETIME -> {
                long digits = Bytes.little(data, from, 8);
                int date = (int) (digits / 1_000_000);
                yield reader.readDate(
                        date / 10_000, date / 100 % 100, date % 100, decimalClock(digits % 1_000_000), out);
            }
            default -> throw new IllegalArgumentException(storage + " has no date or time");
        };
    }

    private static long fraction(byte[] data, int from, int to) {
        return Bytes.big(data, from, to - from) * UNITS[to - from];
    }

    private static long clock(long bits) {
        return ((bits >> 12) * 3600 + (bits >> 6 & 63) * 60 + (bits & 63)) * SECOND;
    }

    private static long decimalClock(long digits) {
        return (digits / 10_000 * 3600 + digits / 100 % 100 * 60 + digits % 100) * SECOND;
    }
}
