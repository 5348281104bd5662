package dev.millrace.engine.verify.value;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.sdk.batch.ByteSink;
import dev.millrace.sdk.internal.values.JsonText;
import dev.millrace.sdk.text.Ascii;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Rewrites a JSON document without spacing, with the fewest escapes, with numbers by their exact value, and with each
 * object's keys in order. Of two equal keys the last stays, as it does in the databases that rewrite documents.
 */
public final class Documents {
    private static final int MAX_DEPTH = 1000;
    // BigDecimal takes quadratic time, and a plain spelling is as long as its exponent is large.
    private static final int MAX_NUMBER_LENGTH = 20_000;
    private static final int MAX_PLAIN_SCALE = 40;
    private static final Pattern NUMBER = Pattern.compile("-?(0|[1-9]\\d*+)(\\.\\d++)?([eE][+-]?\\d{1,8})?");
    private static final String ESCAPES = "\"\\/bfnrt";
    private static final String ESCAPED = "\"\\/\b\f\n\r\t";

    private final byte[] text;
    private final int end;
    private final ByteSink out;
    private int at;

    /** Where a member of an object was written. */
    private record Member(int start, int colon, int end) {}

    private Documents(byte[] text, int from, int to, ByteSink out) {
        this.text = text;
        this.at = from;
        this.end = to;
        this.out = out;
    }

    /** Whether some text is one JSON value. */
    public static boolean isOne(byte[] text, int from, int to) {
        return new Documents(text, from, to, new ByteSink(to - from)).whole();
    }

    /** Text that is not a document stays as it is, and so equals only itself. */
    static void normalise(byte[] text, int from, int to, ByteSink out) {
        int start = out.size();
        if (!new Documents(text, from, to, out).whole()) {
            out.resize(start);
            out.put(text, from, to);
        }
    }

    private boolean whole() {
        return value(0) && peek() < 0;
    }

    private boolean value(int depth) {
        return depth < MAX_DEPTH
                && switch (peek()) {
                    case '{' -> object(depth + 1);
                    case '[' -> array(depth + 1);
                    case '"' -> string();
                    default -> word();
                };
    }

    private boolean array(int depth) {
        copy('[');
        if (copy(']')) {
            return true;
        }
        do {
            if (!value(depth)) {
                return false;
            }
        } while (copy(','));
        return copy(']');
    }

    private boolean object(int depth) {
        copy('{');
        if (copy('}')) {
            return true;
        }
        List<Member> members = new ArrayList<>();
        do {
            int start = out.size();
            if (peek() != '"' || !string()) {
                return false;
            }
            int colon = out.size();
            if (!copy(':') || !value(depth)) {
                return false;
            }
            members.add(new Member(start, colon, out.size()));
        } while (copy(','));
        order(members);
        return copy('}');
    }

    /** Writes the members again behind themselves, in order, and moves them back. */
    private void order(List<Member> members) {
        int start = members.get(0).start();
        int written = out.size();
        members.sort(this::compareKeys);
        for (int index = 0; index < members.size(); index++) {
            Member member = members.get(index);
            if (index + 1 == members.size() || compareKeys(member, members.get(index + 1)) != 0) {
                out.put(out.array(), member.start(), member.end());
                out.put(',');
            }
        }
        int length = out.size() - written - 1;
        System.arraycopy(out.array(), written, out.array(), start, length);
        out.resize(start + length);
    }

    private int compareKeys(Member first, Member second) {
        return Arrays.compareUnsigned(
                out.array(), first.start(), first.colon(), out.array(), second.start(), second.colon());
    }

    private boolean string() {
        int start = at++;
        boolean plain = true;
        for (; at < end && text[at] != '"'; at++) {
            if (text[at] >= 0 && text[at] < ' ') {
                return false;
            }
            if (text[at] == '\\') {
                plain = false;
                at++;
            }
        }
        if (at++ >= end) {
            return false;
        }
        if (plain) {
            out.put(text, start, at);
            return true;
        }
        return unescape(new String(text, start + 1, at - start - 2, UTF_8));
    }

    private boolean unescape(String escaped) {
        StringBuilder letters = new StringBuilder();
        for (int index = 0; index < escaped.length(); index++) {
            if (escaped.charAt(index) != '\\') {
                letters.append(escaped.charAt(index));
                continue;
            }
            char escape = escaped.charAt(++index);
            String hex = escaped.substring(index + 1, Math.min(index + 5, escaped.length()));
            if (escape == 'u' && hex.length() == 4 && hex.chars().allMatch(HexFormat::isHexDigit)) {
                letters.append((char) HexFormat.fromHexDigits(hex));
                index += 4;
            } else if (ESCAPES.indexOf(escape) >= 0) {
                letters.append(ESCAPED.charAt(ESCAPES.indexOf(escape)));
            } else {
                return false;
            }
        }
        JsonText.quote(letters.toString(), out);
        // Half of a surrogate pair has no UTF-8, and would pass for a question mark.
        return letters.codePoints().noneMatch(letter -> Character.getType(letter) == Character.SURROGATE);
    }

    private boolean word() {
        int start = at;
        while (at < end && text[at] > ' ' && text[at] != ',' && text[at] != ']' && text[at] != '}') {
            at++;
        }
        if (at > start
                && text[start] != '0'
                && Ascii.skipDigits(text, start, at) == at
                && at - start < MAX_PLAIN_SCALE) {
            out.put(text, start, at);
            return true;
        }
        String word = new String(text, start, at - start, ISO_8859_1);
        if (word.equals("true") || word.equals("false") || word.equals("null")) {
            out.put(text, start, at);
            return true;
        }
        if (word.length() > MAX_NUMBER_LENGTH || !NUMBER.matcher(word).matches()) {
            return false;
        }
        BigDecimal number = new BigDecimal(word).stripTrailingZeros();
        out.put(Math.abs(number.scale()) > MAX_PLAIN_SCALE ? number.toString() : number.toPlainString());
        return true;
    }

    /** Copies the next character if it is this one. */
    private boolean copy(char expected) {
        boolean found = peek() == expected;
        if (found) {
            out.put(text[at++]);
        }
        return found;
    }

    /** The next byte that is not spacing, or -1 at the end. */
    private int peek() {
        while (at < end && (text[at] == ' ' || text[at] == '\n' || text[at] == '\r' || text[at] == '\t')) {
            at++;
        }
        return at < end ? text[at] & 0xFF : -1;
    }
}
