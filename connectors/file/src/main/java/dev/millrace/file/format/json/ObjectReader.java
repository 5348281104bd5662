package dev.millrace.file.format.json;

import static java.util.Objects.requireNonNull;

import dev.millrace.sdk.batch.ByteSink;
import dev.millrace.sdk.parser.Form;
import dev.millrace.sdk.parser.Output;
import dev.millrace.sdk.text.Ascii;
import dev.millrace.sdk.text.Utf8;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Makes a row of an object's members, with no object for any. A general parser would decode each value and have it encoded
 * again, and take three times as long. Nested values are left to one. For one thread.
 */
final class ObjectReader {
    static final int FAILED = -1;

    private static final String[] WORDS = {"true", "false", "null", "NaN", "Infinity", "-Infinity"};

    private final Output output;
    private final ByteSink unescaped = new ByteSink(256);
    private final Map<String, Key> keys = new HashMap<>();
    private final List<Member> members = new ArrayList<>();
    private final Key beforeFirst = new Key("", new byte[0]);
    private int count;
    private long objects;
    private String problem = "";

    /** A name, with the one that came after it last time, which most often will again. */
    private static final class Key {
        final String name;
        final byte[] quoted;
        int column = -1;
        long lastObject;

        @Nullable
        Key next;

        Key(String name, byte[] quoted) {
            this.name = name;
            this.quoted = quoted;
        }
    }

    private static final class Member {
        Key key;

        @Nullable
        Form form;

        boolean copied;
        int from;
        int to;

        Member(Key key) {
            this.key = key;
        }
    }

    ObjectReader(Output output) {
        this.output = output;
    }

    /** Why the last object could not be read, as a reason for a reject. */
    String problem() {
        return problem;
    }

    /** Reads the object at {@code from}, and returns the index after it, or {@link #FAILED}. */
    int read(byte[] text, int from, int to) {
        count = 0;
        objects++;
        unescaped.resize(0);
        if (text[from] != '{') {
            problem = "the record is not a JSON object";
            return FAILED;
        }
        int at = Structure.skipSpace(text, from + 1, to);
        if (at < to && text[at] == '}') {
            return at + 1;
        }
        while ((at = readMember(text, at, to)) != FAILED) {
            at = Structure.skipSpace(text, at, to);
            if (at == to || text[at] != ',') {
                return at < to && text[at] == '}'
                        ? at + 1
                        : fail(at == to ? "it is not closed" : "a comma or a brace is missing");
            }
            at = Structure.skipSpace(text, at + 1, to);
        }
        return FAILED;
    }

    /** Puts the members of the object that was just read. Only now, so that a malformed one adds no columns. */
    void put(byte[] text) {
        for (int index = 0; index < count; index++) {
            Member member = members.get(index);
            Key key = member.key;
            if (key.column < 0) {
                key.column = output.column(key.name);
            }
            if (member.form != null) {
                output.put(key.column, member.form, member.copied ? unescaped.array() : text, member.from, member.to);
            }
        }
    }

    private int readMember(byte[] text, int from, int to) {
        Key previous = count == 0 ? beforeFirst : members.get(count - 1).key;
        if (count == members.size()) {
            members.add(new Member(previous));
        }
        Member member = members.get(count++);
        Key key = previous.next;
        int at;
        if (key != null && Ascii.startsWith(text, from, to, key.quoted)) {
            at = from + key.quoted.length;
        } else if ((at = readKey(text, from, to, previous)) == FAILED) {
            return FAILED;
        }
        key = requireNonNull(previous.next);
        if (key.lastObject == objects) {
            problem = "the record has the key \"" + key.name + "\" twice";
            return FAILED;
        }
        key.lastObject = objects;
        if (member.key != key) {
            member.key = key;
        }
        at = Structure.skipSpace(text, at, to);
        if (at == to || text[at] != ':') {
            return fail("a colon is missing");
        }
        return readValue(text, Structure.skipSpace(text, at + 1, to), to, member);
    }

    private int readKey(byte[] text, int from, int to, Key previous) {
        ByteSink name = new ByteSink(32);
        int close = from < to && text[from] == '"' ? Strings.unescape(text, from + 1, to, name) : -1;
        if (close < 0) {
            return fail("a key in double quotes is missing");
        }
        if (Utf8.length(name.array(), 0, name.size()) < 0) {
            problem = "a key " + Utf8.NOT_TEXT;
            return FAILED;
        }
        if (keys.size() > 1 << 16) {
            keys.values().removeIf(key -> key.column < 0);
        }
        previous.next = keys.computeIfAbsent(
                name.size() == 0 ? "unnamed" : name.toString(),
                unseen -> new Key(unseen, Arrays.copyOfRange(text, from, close + 1)));
        return close + 1;
    }

    private int readValue(byte[] text, int from, int to, Member member) {
        member.copied = false;
        member.from = from;
        if (from < to && text[from] == '"') {
            return readString(text, from + 1, to, member);
        }
        boolean nested = from < to && (text[from] == '{' || text[from] == '[');
        int end = nested ? skipNested(text, from, to) : skipNumber(text, from, to);
        if (end == from) {
            end = skipWord(text, from, to);
        }
        member.to = end;
        member.form = nested ? Form.JSON : end != FAILED && text[from] == 'n' ? null : Form.LITERAL;
        return end;
    }

    private int readString(byte[] text, int from, int to, Member member) {
        member.form = Form.STRING;
        int close = Strings.skipOrdinary(text, from, to);
        if (close < to && text[close] == '"') {
            member.from = from;
            member.to = close;
            return close + 1;
        }
        member.copied = true;
        member.from = unescaped.size();
        close = Strings.unescape(text, from, to, unescaped);
        member.to = unescaped.size();
        return close >= 0
                ? close + 1
                : fail("a string is not closed, or has a control character, a bad escape or half a character");
    }

    private int skipNested(byte[] text, int from, int to) {
        int end = Structure.endOfValue(text, from, to);
        if (end == Structure.UNFINISHED) {
            return fail("it is not closed");
        }
        String flaw = Documents.problem(text, from, end);
        if (flaw != null && Utf8.length(text, from, end) < 0) {
            problem = "the record " + Utf8.NOT_TEXT;
            return FAILED;
        }
        return flaw == null ? end : fail(flaw);
    }

    /** The index after the longest number at {@code from}. */
    private static int skipNumber(byte[] text, int from, int to) {
        int start = from < to && text[from] == '-' ? from + 1 : from;
        int at = start < to && text[start] == '0' ? start + 1 : Ascii.skipDigits(text, start, to);
        if (at == start) {
            return from;
        }
        if (at + 1 < to && text[at] == '.' && Ascii.isDigit(text[at + 1])) {
            at = Ascii.skipDigits(text, at + 1, to);
        }
        if (at + 1 < to && (text[at] | 0x20) == 'e') {
            int digits = text[at + 1] == '-' || text[at + 1] == '+' ? at + 2 : at + 1;
            int end = Ascii.skipDigits(text, digits, to);
            return end > digits ? end : at;
        }
        return at;
    }

    /** Python writes the last three words too. */
    private int skipWord(byte[] text, int from, int to) {
        for (String word : WORDS) {
            int same = 0;
            while (same < word.length() && from + same < to && text[from + same] == word.charAt(same)) {
                same++;
            }
            if (same == word.length()) {
                return from + same;
            }
        }
        return fail("a value is missing or misspelled");
    }

    private int fail(String what) {
        problem = "the record is not valid JSON: " + what;
        return FAILED;
    }
}
