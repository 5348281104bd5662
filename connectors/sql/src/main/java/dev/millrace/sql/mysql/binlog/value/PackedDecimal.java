package dev.millrace.sql.mysql.binlog.value;

import dev.millrace.sdk.batch.ByteSink;
import dev.millrace.sdk.text.Ascii;
import dev.millrace.sql.mysql.binlog.event.Bytes;
import dev.millrace.sql.mysql.binlog.event.TableMap;

/** A decimal as tables store it: groups of nine digits in four bytes, outwards from the point, and inverted if negative. */
final class PackedDecimal {
    private static final int GROUP = 9;

    private PackedDecimal() {}

    /** Writes its text, with every place after the point and no needless zero before it. */
    static void write(byte[] data, int from, int size, int scale, ByteSink out) {
        boolean negative = data[from] >= 0;
        if (negative) {
            out.put('-');
        }
        int start = out.size();
        int at = from;
        for (int left = size - scale; left > 0; ) {
            int digits = left % GROUP == 0 ? GROUP : left % GROUP;
            long group = group(data, at, digits, at == from, negative);
            if (group != 0 || out.size() > start) {
                Ascii.putDigits(group, out.size() > start ? GROUP : 1, out);
            }
            at += TableMap.decimalBytes(digits);
            left -= digits;
        }
        if (out.size() == start) {
            out.put('0');
        }
        if (scale > 0) {
            out.put('.');
        }
        for (int left = scale; left > 0; left -= GROUP) {
            int digits = Math.min(left, GROUP);
            Ascii.putDigits(group(data, at, digits, at == from, negative), digits, out);
            at += TableMap.decimalBytes(digits);
        }
    }

    private static long group(byte[] data, int at, int digits, boolean hasSign, boolean negative) {
        int count = TableMap.decimalBytes(digits);
        long top = 1L << (Byte.SIZE * count - 1);
        return Bytes.big(data, at, count) ^ (hasSign ? top : 0) ^ (negative ? 2 * top - 1 : 0);
    }
}
