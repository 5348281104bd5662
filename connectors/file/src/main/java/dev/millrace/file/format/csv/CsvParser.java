package dev.millrace.file.format.csv;

import static java.util.Objects.requireNonNull;

import dev.millrace.sdk.batch.ByteSink;
import dev.millrace.sdk.parser.Answer;
import dev.millrace.sdk.parser.BadInputException;
import dev.millrace.sdk.parser.Form;
import dev.millrace.sdk.parser.Input;
import dev.millrace.sdk.parser.InputState;
import dev.millrace.sdk.parser.Output;
import dev.millrace.sdk.parser.Parser;
import dev.millrace.sdk.parser.RejectedRecord;
import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.text.Ascii;
import dev.millrace.sdk.text.Lines;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes a row of each record. */
final class CsvParser implements Parser {
    private static final int LOOK_AHEAD_BYTES = 4 << 10;

    private final CsvLayout layout;
    private final int width;
    private final Tokenizer tokenizer;
    private final ByteSink unescaped = new ByteSink(64);
    private @Nullable Output output;
    private @Nullable RejectedRecord rejected;
    private boolean noticedEmptyRow;

    CsvParser(CsvLayout layout) {
        this.layout = layout;
        width = layout.width();
        tokenizer = new Tokenizer(layout.dialect(), width);
    }

    @Override
    public void setup(List<Column> columns, Output rows) {
        output = rows;
    }

    // The inner loops have their own methods, or the JIT would spend longer compiling this one than running it.
    @Override
    public Answer process(Input input, InputState state) {
        Output rows = requireNonNull(output);
        while (tokenizer.cut(input)) {
            int start = input.position();
            boolean wellFormed = tokenizer.fields() == width && tokenizer.flaw() == Tokenizer.Flaw.NONE;
            if ((!wellFormed || tokenizer.isEmptyRow(start)) && skips(start, rows)) {
                input.consumeLine(tokenizer.end());
            } else if (wellFormed) {
                take(input, rows);
            } else {
                return reject(input);
            }
        }
        return state.isEnd() ? Answer.DONE : Answer.INPUT_NEEDED;
    }

    private void take(Input input, Output rows) {
        byte[] text = input.bytes();
        for (int field = 0; field < width; field++) {
            if (tokenizer.isBare(field)) {
                rows.put(field, Form.PLAIN, text, tokenizer.from(field), tokenizer.to(field));
            } else {
                putMarked(field, text, rows);
            }
        }
        long offset = input.offset();
        input.consumeLine(tokenizer.end());
        rows.endRow(offset, input.offset());
    }

    private void putMarked(int field, byte[] text, Output rows) {
        Form form = tokenizer.isQuoted(field) && quotesSayText(field) ? Form.TEXT : Form.QUOTED;
        if (tokenizer.isEscaped(field)) {
            tokenizer.unescape(field, unescaped);
            rows.put(field, form, unescaped.array(), 0, unescaped.size());
        } else {
            rows.put(field, form, text, tokenizer.from(field), tokenizer.to(field));
        }
    }

    /**
     * Whether a field's quotes say that it is text. They do in an exact file. Elsewhere they do around nothing, unless the
     * row quotes every field, which leaves it no other way to write NULL.
     */
    private boolean quotesSayText(int field) {
        if (layout.quotesOnlyText()) {
            return true;
        }
        for (int other = 0; other < width && tokenizer.from(field) == tokenizer.to(field); other++) {
            if (!tokenizer.isQuoted(other)) {
                return true;
            }
        }
        return false;
    }

    private boolean skips(int start, Output rows) {
        if (width > 1 && tokenizer.isEmptyRow(start) && !layout.keepsEmptyRows()) {
            if (!noticedEmptyRow) {
                noticedEmptyRow = true;
                rows.notice(
                        "left out rows that have only delimiters. To load them as rows of NULLs, use --from empty-rows=true.");
            }
            return true;
        }
        return tokenizer.fields() == 0 || tokenizer.isBlank(start);
    }

    private Answer reject(Input input) {
        int start = input.position();
        // With nothing to tell where the record was meant to end, rejecting it would take good lines along.
        if (tokenizer.flaw() == Tokenizer.Flaw.UNCLOSED_QUOTE && tokenizer.lines(start) > 1) {
            throw new BadInputException(
                    input.offset(),
                    "has an unclosed quote, which takes in every line after it. Close the quote, or use"
                            + " --from quote=none if quotes mean nothing in this file.");
        }
        rejected = RejectedRecord.of(
                input.bytes(),
                start,
                tokenizer.end(),
                "the record " + tokenizer.problem(start),
                input.consumeLine(tokenizer.end()));
        return Answer.REJECT;
    }

    @Override
    public RejectedRecord rejectedRecord() {
        return requireNonNull(rejected);
    }

    /** Finds the next line that is not followed by what looks like a closing quote, which would put it inside a field. */
    @Override
    public Answer alignPortion(Input input, InputState state) {
        for (int end = input.lineEnd(); end >= 0; end = input.lineEnd()) {
            if (layout.dialect().quote() != Dialect.NONE && input.limit() - end < LOOK_AHEAD_BYTES && !state.isEnd()) {
                break;
            }
            input.consumeLine(end);
            if (layout.dialect().quote() == Dialect.NONE || nextQuoteOpens(input)) {
                return Answer.DONE;
            }
        }
        return Answer.INPUT_NEEDED;
    }

    private boolean nextQuoteOpens(Input input) {
        byte[] text = input.bytes();
        int quote = layout.dialect().quote();
        int to = Math.min(input.limit(), input.position() + LOOK_AHEAD_BYTES);
        int at = Ascii.find(text, input.position(), to, quote, quote);
        return at == to
                || (at + 1 < to && (endsField(text[at - 1]) || layout.dialect().spaced()) && !endsField(text[at + 1]));
    }

    private boolean endsField(byte letter) {
        return letter == layout.dialect().delimiter() || Lines.isBreak(letter);
    }
}
