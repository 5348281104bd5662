package dev.millrace.file.typing;

import static dev.millrace.sdk.text.Ascii.skipDigits;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.sdk.batch.ByteSink;
import dev.millrace.sdk.schema.Kind;
import java.util.Arrays;

/** Numbers with one decimal mark, whose thousands may be set off by the other mark, an apostrophe or a space. */
enum NumberNotation implements Notation {
    DECIMAL_POINT('.', ','),
    DECIMAL_COMMA(',', '.');

    // No-break, narrow no-break and thin spaces, and the typographic apostrophe.
    private static final byte[][] WIDE_SEPARATORS = {
        "\u00a0".getBytes(UTF_8), "\u202f".getBytes(UTF_8), "\u2009".getBytes(UTF_8), "\u2019".getBytes(UTF_8)
    };
    private static final int GROUP = 3;
    private static final int ADDRESS_DOTS = 3;

    private final char mark;
    private final char otherMark;

    NumberNotation(char mark, char otherMark) {
        this.mark = mark;
        this.otherMark = otherMark;
    }

    @Override
    public boolean appliesTo(Kind kind) {
        return kind.isInteger() || kind.isFloating() || kind == Kind.DECIMAL;
    }

    @Override
    public boolean respell(byte[] text, int from, int to, ByteSink out) {
        out.resize(0);
        int start = from < to && text[from] == '-' ? from + 1 : from;
        int at = skipDigits(text, start, to);
        if (at == start) {
            return false;
        }
        out.put(text, from, at);
        boolean mayGroup = at - start <= GROUP && text[start] != '0';
        int first = at;
        int width = mayGroup ? separatorWidth(text, at, to) : 0;
        int groups = 0;
        while (width > 0
                && skipDigits(text, at + width, to) == at + width + GROUP
                && Arrays.equals(text, at, at + width, text, first, first + width)) {
            out.put(text, at + width, at + width + GROUP);
            at += width + GROUP;
            groups++;
        }
        if (at == to) {
            // 192.168.100.200 is more often an address than a number.
            return groups != ADDRESS_DOTS || text[first] != '.';
        }
        out.put('.');
        out.put(text, at + 1, to);
        return text[at] == mark && at + 1 < to && skipDigits(text, at + 1, to) == to;
    }

    private int separatorWidth(byte[] text, int at, int to) {
        if (at == to || text[at] >= 0) {
            return at < to && (text[at] == otherMark || text[at] == ' ' || text[at] == '\'') ? 1 : 0;
        }
        for (byte[] separator : WIDE_SEPARATORS) {
            if (Arrays.equals(text, at, Math.min(to, at + separator.length), separator, 0, separator.length)) {
                return separator.length;
            }
        }
        return 0;
    }

    @Override
    public boolean contestsStandard() {
        return this == DECIMAL_COMMA;
    }

    @Override
    public String setting() {
        return "decimal=" + mark;
    }
}
