package dev.millrace.file.format.xml;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.sdk.text.Ascii;
import java.util.Arrays;

/**
 * Finds tags without parsing them, so that each record can be parsed by itself: on any thread, and without a malformed one
 * spoiling the rest. What it finds holds until the next call. For one thread.
 */
final class Markup {
    static final int UNFINISHED = -1;

    private static final byte[][][] BRACKETS = {
        {bytes("<!--"), bytes("-->")}, {bytes("<![CDATA["), bytes("]]>")}, {bytes("<?"), bytes("?>")}
    };

    private Type type = Type.TEXT;
    private int nameFrom;
    private int nameTo;
    private boolean broken;

    enum Type {
        TEXT,
        /** A comment, CDATA or a processing instruction. */
        ASIDE,
        /** The start of a DOCTYPE, or one declaration in it. */
        DECLARATION,
        OPEN,
        EMPTY,
        CLOSE
    }

    private static byte[] bytes(String text) {
        return text.getBytes(US_ASCII);
    }

    Type type() {
        return type;
    }

    /** Whether it is a tag that lacks its end. */
    boolean isBroken() {
        return broken;
    }

    boolean opens() {
        return type == Type.OPEN || type == Type.EMPTY;
    }

    boolean isNamed(byte[] text, byte[] name) {
        return Arrays.equals(text, nameFrom, nameTo, name, 0, name.length);
    }

    String name(byte[] text) {
        return new String(text, nameFrom, nameTo - nameFrom, UTF_8);
    }

    /** The index after the text or markup at {@code from}, or {@link #UNFINISHED}. */
    int next(byte[] text, int from, int to) {
        nameFrom = from;
        nameTo = from;
        broken = false;
        if (text[from] != '<') {
            type = Type.TEXT;
            return Ascii.find(text, from, to, '<', '<');
        }
        if (from + 1 == to) {
            return UNFINISHED;
        }
        byte second = text[from + 1];
        for (int index = 0; (second == '!' || second == '?') && index < BRACKETS.length; index++) {
            if (Ascii.startsWith(text, from, to, BRACKETS[index][0])) {
                type = Type.ASIDE;
                return after(text, from + BRACKETS[index][0].length, to, BRACKETS[index][1]);
            }
        }

        nameFrom = second == '/' || second == '!' ? from + 2 : from + 1;
        for (nameTo = nameFrom; nameTo < to && (text[nameTo] & 0xFF) > ' ' && "/<>".indexOf(text[nameTo]) < 0; ) {
            nameTo++;
        }
        int end = endOfTag(text, nameTo, to, second == '!');
        type = second == '!'
                ? Type.DECLARATION
                : second == '/' ? Type.CLOSE : end > 0 && !broken && text[end - 2] == '/' ? Type.EMPTY : Type.OPEN;
        return end;
    }

    /** No tag has a {@code <} in it, even in quotes, so a broken one ends there. */
    private int endOfTag(byte[] text, int from, int to, boolean declaration) {
        int quote = 0;
        for (int at = from; at < to; at++) {
            if (text[at] == '<' && (quote == 0 || !declaration)) {
                broken = !declaration;
                return at;
            }
            if (quote != 0) {
                quote = text[at] == quote ? 0 : quote;
            } else if (text[at] == '"' || text[at] == '\'') {
                quote = text[at];
            } else if (text[at] == '>') {
                return at + 1;
            }
        }
        return UNFINISHED;
    }

    private static int after(byte[] text, int from, int to, byte[] closing) {
        for (int at = from; (at = Ascii.find(text, at, to, closing[0], closing[0])) < to; at++) {
            if (Ascii.startsWith(text, at, to, closing)) {
                return at + closing.length;
            }
        }
        return UNFINISHED;
    }

    /** The index after the element whose start tag was just found, and ends at {@code from}, or {@link #UNFINISHED}. */
    int endOfElement(byte[] text, int from, int to, byte[] name) {
        int at = from;
        for (int depth = type == Type.OPEN ? 1 : 0; depth > 0; ) {
            if (at == to || (at = next(text, at, to)) == UNFINISHED) {
                return UNFINISHED;
            }
            depth += !isNamed(text, name) ? 0 : type == Type.OPEN ? 1 : type == Type.CLOSE ? -1 : 0;
            if (depth > Element.MAX_DEPTH) {
                throw Element.tooDeep();
            }
        }
        return at;
    }
}
