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
    private static final Pattern THOUSANDS = Pattern.compile("[#0]+[.,]#+[#0]");
    private static final int LONGEST = 256;

    /** Reads a format as spreadsheets write it: {@code $#,##0.00} or {@code #.##0,00 €}. */
    static Optional<Notation> parse(String format) {
        Matcher match = FORMAT.matcher(format);
        if (!match.matches()) {
            return Optional.empty();
        }
        String number = match.group(2);
        boolean commaLast = number.lastIndexOf(',') > number.lastIndexOf('.');
        boolean lastGroups = THOUSANDS.matcher(number).matches()
                && number.length() - Math.max(number.indexOf(','), number.indexOf('.')) == 4;
        NumberNotation digits = commaLast != lastGroups ? NumberNotation.DECIMAL_COMMA : NumberNotation.DECIMAL_POINT;
        return Optional.of(new AmountNotation(format, strip(match.group(1)), strip(match.group(3)), digits));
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
