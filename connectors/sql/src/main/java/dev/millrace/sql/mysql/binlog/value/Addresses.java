package dev.millrace.sql.mysql.binlog.value;

import dev.millrace.sdk.batch.ByteSink;
import dev.millrace.sdk.text.Ascii;
import dev.millrace.sql.mysql.binlog.event.Bytes;

/** Spells IP addresses as MariaDB does, which is not quite as anyone else does. */
final class Addresses {
    private static final int GROUPS = 8;

    private Addresses() {}

    static void writeInet4(byte[] address, int from, ByteSink out) {
        for (int index = 0; index < 4; index++) {
            if (index > 0) {
                out.put('.');
            }
            Ascii.putDigits(address[from + index] & 0xFF, 1, out);
        }
    }

    static void writeInet6(byte[] address, ByteSink out) {
        // The first of the longest runs of zeros is left out, even if it is one group.
        int gap = -1;
        int gapLength = 0;
        for (int index = 0, run = 0; index < GROUPS; index++) {
            run = group(address, index) == 0 ? run + 1 : 0;
            if (run > gapLength) {
                gap = index + 1 - run;
                gapLength = run;
            }
        }
        boolean holdsInet4 = gap == 0 && (gapLength == 6 || (gapLength == 5 && group(address, 5) == 0xFFFF));
        int index = 0;
        while (index < GROUPS) {
            if (index == gap) {
                out.put(index == 0 ? "::" : ":");
                index += gapLength;
            } else if (index == 6 && holdsInet4) {
                writeInet4(address, 12, out);
                return;
            } else {
                out.put(Integer.toHexString(group(address, index++)));
                out.put(index < GROUPS ? ":" : "");
            }
        }
    }

    private static int group(byte[] address, int index) {
        return (int) Bytes.big(address, 2 * index, 2);
    }
}
