package dev.millrace.file.typing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.millrace.sdk.text.Ascii;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Values that their format says are numbers, however they are spelled. */
final class Literals {
    private static final Pattern EXPONENT = Pattern.compile("-?\\d{1,400}(\\.\\d{1,400})?[eE][-+]?\\d{1,3}|-0(\\.0+)?");
    private static final Pattern JSON = Pattern.compile("true|false|-?(0|[1-9]\\d*)(\\.\\d+)?([eE][-+]?\\d+)?");

    private Literals() {}

    /** The same value without an exponent or a signed zero, which a guessed type takes only from a true number. */
    static byte[] plain(byte[] text, int from, int to) {
        boolean odd = from < to && text[from] == '-' && to - from > 1 && text[from + 1] == '0';
        for (int at = from + 1; at < to && !odd; at++) {
            odd = (text[at] | 0x20) == 'e' && Ascii.isDigit(text[at - 1]);
        }
        String written = odd ? new String(text, from, to - from, ISO_8859_1) : "";
        return odd && EXPONENT.matcher(written).matches()
                ? new BigDecimal(written).toPlainString().getBytes(US_ASCII)
                : Arrays.copyOfRange(text, from, to);
    }

    static boolean isNonFinite(byte[] text, int from, int to) {
        return to > from
                && text[to - 1] > '9'
                && Stream.of("nan", "infinity", "-infinity").anyMatch(word -> Ascii.spells(text, from, to, word));
    }

    static boolean isJson(byte[] text, int from, int to) {
        return JSON.matcher(new String(text, from, to - from, ISO_8859_1)).matches();
    }
}
