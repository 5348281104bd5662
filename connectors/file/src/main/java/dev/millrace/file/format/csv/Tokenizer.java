package dev.millrace.file.format.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.sdk.batch.ByteSink;
import dev.millrace.sdk.parser.Input;
import dev.millrace.sdk.text.Ascii;
import dev.millrace.sdk.text.Lines;
import java.util.Arrays;

/** Cuts one record at a time into fields, with no object for either. What it finds holds until the next. For one thread. */
final class Tokenizer {
    private static final int QUOTED = 1;
    private static final int ESCAPED = 2;

    private final byte delimiter;
    private final int quote;
    private final int escape;
    private final boolean spaced;
    private final byte[] comment;
    private final long delimiters;
    private final int width;
    // The start, end and marks of each of the first `width` fields, without their quotes.
    private final int[] cells;
    private byte[] text = {};
    private int limit;
    private int fields;
    private int end;
    private Flaw flaw = Flaw.NONE;
    private int marks;
    private int valueEnd;

    /** What can be wrong with a record's quotes. */
    enum Flaw {
        NONE,
        TEXT_AFTER_QUOTE,
        UNCLOSED_QUOTE
    }

    Tokenizer(Dialect dialect, int width) {
        this.width = width;
        delimiter = dialect.delimiter();
        quote = dialect.quote();
        escape = dialect.escape();
        spaced = dialect.spaced();
        comment = dialect.comment().getBytes(UTF_8);
        delimiters = ByteSearch.pattern(delimiter);
        cells = new int[3 * width];
    }

    /** Cuts the record at the input's position without consuming it, or returns false if not all of one is there. */
    boolean cut(Input input) {
        byte[] bytes = input.bytes();
        if (bytes != text) {
            text = bytes;
        }
        limit = input.limit();
        // Stops every search.
        bytes[limit] = '\n';
        flaw = Flaw.NONE;
        int start = input.position();
        end = comment.length > 0 && isComment(start) ? skipComment(start) : cutFields(start);
        return start < limit && (end < limit - 1 || input.state().isEnd() || (end < limit && bytes[end] == '\n'));
    }

    private int cutFields(int start) {
        byte[] bytes = text;
        int[] bounds = cells;
        int slot = 0;
        int at = start - 1;
        do {
            int from = at + (spaced && slot > 0 && bytes[at + 1] == ' ' ? 2 : 1);
            int to;
            int mark;
            if (bytes[from] == quote) {
                at = skipQuoted(++from);
                to = valueEnd;
                mark = marks;
            } else if (escape == Dialect.NONE) {
                at = skipPlain(from);
                to = at;
                mark = 0;
            } else {
                marks = 0;
                at = skipEscaped(from);
                to = at;
                mark = marks;
            }
            if (slot < bounds.length) {
                bounds[slot] = from;
                bounds[slot + 1] = to;
                bounds[slot + 2] = mark;
            }
            slot += 3;
        } while (bytes[at] == delimiter);
        fields = slot / 3;
        return at;
    }

    private boolean isComment(int start) {
        return Arrays.equals(text, start, Math.min(limit, start + comment.length), comment, 0, comment.length);
    }

    private int skipComment(int start) {
        fields = 0;
        return Lines.nextBreak(text, start, limit);
    }

    private int skipPlain(int from) {
        int at = from - 1;
        do {
            at = ByteSearch.find(text, at + 1, delimiters);
        } while (text[at] != delimiter && !Lines.isBreak(text[at]));
        return at;
    }

    private int skipEscaped(int from) {
        int at = from;
        while (text[at] != delimiter && !Lines.isBreak(text[at])) {
            at += 1 + escapedLength(at);
        }
        return at;
    }

    /** How many bytes an escape character at an index makes ordinary. Before most it is itself ordinary. */
    private int escapedLength(int at) {
        byte next = text[at + 1];
        if (text[at] != escape
                || at + 1 >= limit
                || !(next == quote || next == escape || next == delimiter || Lines.isBreak(next))) {
            return 0;
        }
        marks |= ESCAPED;
        return Math.max(1, Lines.breakAt(text, at + 1, limit).length());
    }

    private int skipQuoted(int from) {
        marks = QUOTED;
        int other = escape == Dialect.NONE ? quote : escape;
        int at = Ascii.find(text, from, limit, quote, other);
        while (at < limit && (text[at] != quote || text[at + 1] == quote)) {
            marks |= text[at] == quote ? ESCAPED : 0;
            at = Ascii.find(text, at + 1 + (text[at] == quote ? 1 : escapedLength(at)), limit, quote, other);
        }
        valueEnd = at;
        if (at == limit) {
            flaw = Flaw.UNCLOSED_QUOTE;
            return limit;
        }
        if (text[at + 1] == delimiter || Lines.isBreak(text[at + 1])) {
            return at + 1;
        }
        flaw = Flaw.TEXT_AFTER_QUOTE;
        return skipEscaped(at + 1);
    }

    int width() {
        return width;
    }

    /** The number of fields, which is 0 for a comment. */
    int fields() {
        return fields;
    }

    /** The index of the record's line end. */
    int end() {
        return end;
    }

    Flaw flaw() {
        return flaw;
    }

    int from(int field) {
        return cells[3 * field];
    }

    int to(int field) {
        return cells[3 * field + 1];
    }

    /** Whether a field has neither quotes nor escapes. */
    boolean isBare(int field) {
        return cells[3 * field + 2] == 0;
    }

    boolean isQuoted(int field) {
        return (cells[3 * field + 2] & QUOTED) != 0;
    }

    boolean isEscaped(int field) {
        return (cells[3 * field + 2] & ESCAPED) != 0;
    }

    /** Puts a field's value in place of what {@code out} held. */
    void unescape(int field, ByteSink out) {
        out.resize(0);
        int to = to(field);
        int first = isQuoted(field) ? quote : escape;
        int second = escape == Dialect.NONE ? first : escape;
        int start = from(field);
        for (int at = start; isEscaped(field) && (at = Ascii.find(text, at, to, first, second)) < to; at++) {
            if (text[at] == quote || escapedLength(at) > 0) {
                out.put(text, start, at);
                start = ++at;
            }
        }
        out.put(text, start, to);
    }

    /** Whether the record, which starts at an index, is a blank line. */
    boolean isBlank(int start) {
        return fields == 1 && Lines.isBlank(text, start, end);
    }

    /** Whether the record has several fields, and nothing but their delimiters. */
    boolean isEmptyRow(int start) {
        return fields > 1 && end - start < fields;
    }

    /** How many lines the record is on. */
    int lines(int start) {
        int lines = 0;
        for (int at = start; at < end || lines == 0; lines++) {
            at = Lines.nextBreak(text, at, end);
            at += Lines.breakAt(text, at, end).length();
        }
        return lines;
    }

    /** Why the record is not well formed. */
    String problem(int start) {
        String problem = switch (flaw) {
            case NONE ->
                "has " + fields + (fields == 1 ? " field" : " fields") + " instead of " + width
                        + (width == 1
                                ? "; for a file of one column, name a delimiter that it lacks, as in --from delimiter=tab"
                                : "");
            case TEXT_AFTER_QUOTE ->
                "has text after a closing quote; a quote inside quotes must be doubled"
                        + (escape == Dialect.NONE && Ascii.find(text, start, end, '\\', '\\') < end
                                ? ", unless --from escape='\\' is given"
                                : "");
            case UNCLOSED_QUOTE -> "has a quote that is never closed";
        };
        int lines = lines(start);
        return lines == 1 || flaw == Flaw.UNCLOSED_QUOTE
                ? problem
                : problem + " (its quotes take in " + lines + " lines)";
    }
}
