package dev.millrace.sdk.text;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * Arithmetic on eight characters at once, in a long whose lowest byte is the first. It spares the processor a wrong guess
 * at each value's length, which costs more than all the rest of reading or writing a number.
 */
final class Words {
    static final long ONES = 0x0101010101010101L;
    static final long HIGH_BITS = ONES << 7;
    static final long ZEROS = '0' * ONES;

    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long LOW_NIBBLES = 0x0F * ONES;

    private Words() {}

    static long get(byte[] text, int at) {
        return (long) LONGS.get(text, at);
    }

    static void set(byte[] text, int at, long word) {
        LONGS.set(text, at, word);
    }

    /** The top bit of each byte that is over 9, given characters that were XORed with {@link #ZEROS}. */
    static long nonDigits(long values) {
        return (values | (values + 0x76 * ONES)) & HIGH_BITS;
    }

    /** The number that eight digit values make. */
    static long number(long values) {
        long pairs = (values * 10 + (values >>> 8)) & 0x00FF00FF00FF00FFL;
        long quads = (pairs * 100 + (pairs >>> 16)) & 0x0000FFFF0000FFFFL;
        return (quads * 10_000 + (quads >>> 32)) & 0xFFFFFFFFL;
    }

    /** The eight digit values of a number below 100,000,000. */
    static long digits(int number) {
        long quads = number / 10_000 | (long) (number % 10_000) << 32;
        long hundreds = ((quads * 10_486) >>> 20) & 0x0000007F0000007FL;
        long pairs = hundreds | (quads - 100 * hundreds) << 16;
        long tens = ((pairs * 103) >>> 10) & 0x000F000F000F000FL;
        return tens | (pairs - 10 * tens) << 8;
    }

    /** The small hex digits of the four lowest bytes. */
    static long hex(long bytes) {
        long spread = ((bytes & 0xFFFFFFFFL) | (bytes << 16 & 0x0000FFFF00000000L)) & 0x0000FFFF0000FFFFL;
        spread = (spread | spread << 8) & 0x00FF00FF00FF00FFL;
        return hexOfNibbles((spread >>> 4 | spread << 8) & LOW_NIBBLES);
    }

    private static long hexOfNibbles(long nibbles) {
        return nibbles + ZEROS + ((nibbles + 6 * ONES) >>> 4 & ONES) * ('a' - '0' - 10);
    }

    /** The four bytes of eight small hex digits, or a negative number if they are anything else. */
    static long unhex(long word) {
        long nibbles = ((word & LOW_NIBBLES) + (word >>> 6 & ONES) * 9) & LOW_NIBBLES;
        long bytes = (nibbles << 4 | nibbles >>> 8) & 0x00FF00FF00FF00FFL;
        bytes = (bytes | bytes >>> 8) & 0x0000FFFF0000FFFFL;
        return hexOfNibbles(nibbles) == word ? (bytes | bytes >>> 16) & 0xFFFFFFFFL : -1;
    }
}
