package dev.millrace.file.format.fixed;

import dev.millrace.sdk.parser.Form;
import dev.millrace.sdk.parser.LineParser;
import dev.millrace.sdk.parser.Output;
import dev.millrace.sdk.text.Ascii;
import dev.millrace.sdk.text.Lines;
import dev.millrace.sdk.text.Utf8;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Cuts each line into fields, and takes the spaces off both ends of each. */
final class FixedParser extends LineParser {
    private final List<Integer> widths;

    interface Fields {
        void accept(int field, int from, int to);
    }

    FixedParser(List<Integer> widths) {
        this.widths = widths;
    }

    @Override
    protected @Nullable String parse(byte[] text, int from, int to, Output row) {
        // A byte that is no character would shift every field after it.
        if (Utf8.length(text, from, to) < 0) {
            return "the record " + Utf8.NOT_TEXT;
        }
        int end = cut(text, from, to, widths, (field, start, stop) -> row.put(field, Form.PLAIN, text, start, stop));
        return Lines.isBlank(text, end, to)
                ? null
                : "the record is longer than its fields, which take "
                        + widths.stream().mapToInt(width -> width).sum() + " characters";
    }

    /** Returns the index after the last field. A short line has lost only padding, as editors strip it. */
    static int cut(byte[] text, int from, int to, List<Integer> widths, Fields fields) {
        int at = from;
        for (int field = 0; field < widths.size(); field++) {
            int start = at;
            for (int left = widths.get(field); left > 0 && at < to; left--) {
                do {
                    at++;
                } while (at < to && (text[at] & 0xC0) == 0x80);
            }
            start = Ascii.skipSpaces(text, start, at);
            fields.accept(field, start, Ascii.trimSpaces(text, start, at));
        }
        return at;
    }
}
