package dev.millrace.file.typing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.sdk.batch.ByteSink;
import dev.millrace.sdk.schema.Kind;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Numbers with a currency or unit before or after them, and a minus sign on either side or parentheses for one. */
record AmountNotation(String format, String prefix, String suffix, NumberNotation digits) implements Notation {
    private static final Pattern FORMAT = Pattern.compile("([^#0]*)([#0](?:[#0.,' \\u00a0]*[#0])?)([^#0]*)");

    private static final int LONGEST = 256;

    /**
     * Reads a format as spreadsheets write it: {@code $#,##0.00} or {@code #.##0,00 €}.
     *
     * @param stated the decimal mark, if the user has named it
     */
    static Optional<Notation> parse(String format, Optional<NumberNotation> stated) {
        Matcher match = FORMAT.matcher(format);
        return !match.matches()
                ? Optional.empty()
                : stated.or(() -> decimalMark(match.group(2)))
                        .map(digits ->
                                new AmountNotation(format, strip(match.group(1)), strip(match.group(3)), digits));
    }

    /** Empty for {@code #.###} and {@code 0,000}, which mean one thing in English and another in German. */
    private static Optional<NumberNotation> decimalMark(String number) {
        int last = Math.max(number.lastIndexOf(','), number.lastIndexOf('.'));
        if (last < 0) {
            return Optional.of(NumberNotation.DECIMAL_POINT);
        }
        boolean comma = number.charAt(last) == ',';
        boolean groups = number.indexOf(number.charAt(last)) < last || number.matches("#+[.,]#[#0]0|#+,###");
        if (!groups && number.matches("#+\\.###|[#0]*0,000")) {
            return Optional.empty();
        }
        return Optional.of(comma == groups ? NumberNotation.DECIMAL_POINT : NumberNotation.DECIMAL_COMMA);
    }

    private static String strip(String text) {
        return text.replace('\u00a0', ' ').replace('\u202f', ' ').strip();
    }

    @Override
    public boolean appliesTo(Kind kind) {
        return digits.appliesTo(kind);
    }

    @Override
    public boolean contestsStandard() {
        return digits.contestsStandard();
    }

    @Override
    public boolean respell(byte[] text, int from, int to, ByteSink out) {
        if (to - from > LONGEST) {
            return false;
        }
        String value = strip(new String(text, from, to - from, UTF_8));
        String unsigned = withoutSign(value);
        String bare = withoutAffixes(unsigned);
        boolean negative = unsigned.length() < value.length();
        String number = negative ? bare : withoutSign(bare);
        byte[] signed = ((negative || number.length() < bare.length() ? "-" : "") + number).getBytes(UTF_8);
        return digits.respell(signed, 0, signed.length, out);
    }

    private static String withoutSign(String value) {
        if (value.startsWith("(") && value.endsWith(")")) {
            return strip(value.substring(1, value.length() - 1));
        }
        if (value.startsWith("-")) {
            return strip(value.substring(1));
        }
        return value.endsWith("-") ? strip(value.substring(0, value.length() - 1)) : value;
    }

    private String withoutAffixes(String value) {
        String rest = value.startsWith(prefix) ? value.substring(prefix.length()) : value;
        return strip(rest.endsWith(suffix) ? rest.substring(0, rest.length() - suffix.length()) : rest);
    }

    @Override
    public String setting() {
        return "number-format=" + format;
    }
}
