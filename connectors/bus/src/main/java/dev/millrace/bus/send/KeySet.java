package dev.millrace.bus.send;

import java.util.HexFormat;
import java.util.stream.LongStream;

/** Keys by the first 64 bits of their names, at 11 to 22 bytes each. For one thread. */
final class KeySet {
    private long[] slots = new long[64];
    private int size;

    void add(String name) {
        if (4L * size >= 3L * slots.length) {
            long[] old = slots;
            slots = new long[2 * old.length];
            LongStream.of(old).filter(hash -> hash != 0).forEach(hash -> slots[slot(hash)] = hash);
        }
        long hash = hash(name);
        int slot = slot(hash);
        size += slots[slot] == 0 ? 1 : 0;
        slots[slot] = hash;
    }

    boolean contains(String name) {
        return slots[slot(hash(name))] != 0;
    }

    private int slot(long hash) {
        int slot = (int) (hash >>> 1) & (slots.length - 1);
        while (slots[slot] != 0 && slots[slot] != hash) {
            slot = (slot + 1) & (slots.length - 1);
        }
        return slot;
    }

    /** Never 0, which marks a free slot. */
    private static long hash(String name) {
        long hash = HexFormat.fromHexDigitsToLong(name, 0, 16);
        return hash == 0 ? 1 : hash;
    }
}
