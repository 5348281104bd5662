package dev.millrace.sdk.text;

/** Checks UTF-8 in place. The JDK can only do so by decoding, which bulk paths cannot afford. */
public final class Utf8 {
    /** What is wrong with text from a file that is not valid, as the end of a sentence. */
    public static final String NOT_TEXT =
            "is not valid text; name the file's encoding, as in --from encoding=windows-1252";

    private Utf8() {}

    /** The number of characters in {@code text[from..to)}, or -1 if it is not valid UTF-8. */
    public static int length(byte[] text, int from, int to) {
        int characters = to - from;
        int at = from;
        while (at <= to - 2 * Long.BYTES
                && ((Words.get(text, at) | Words.get(text, at + Long.BYTES)) & Words.HIGH_BITS) == 0) {
            at += 2 * Long.BYTES;
        }
        while (at < to) {
            if (text[at] < 0) {
                int width = sequenceWidth(text, at, to);
                if (width < 0) {
                    return -1;
                }
                at += width;
                characters -= width - 1;
            } else if (at <= text.length - Long.BYTES) {
                // Skips up to eight ASCII bytes. Running past the end is harmless, since they are only counted above.
                at += Long.numberOfTrailingZeros(Words.get(text, at) & Words.HIGH_BITS) >>> 3;
            } else {
                at++;
            }
        }
        return characters;
    }

    private static int sequenceWidth(byte[] text, int at, int to) {
        int lead = text[at] & 0xFF;
        int width = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
        if (lead < 0xC2 || lead > 0xF4 || at + width > to) {
            return -1;
        }
        // The second byte's range rules out overlong forms, surrogates and anything past U+10FFFF.
        int second = text[at + 1] & 0xFF;
        int lowest = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
        int highest = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
        boolean valid = second >= lowest && second <= highest;
        for (int index = 2; index < width; index++) {
            valid &= (text[at + index] & 0xC0) == 0x80;
        }
        return valid ? width : -1;
    }
}
