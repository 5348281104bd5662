package dev.millrace.file.format.csv;

import dev.millrace.sdk.parser.Answer;
import dev.millrace.sdk.parser.Chunker;
import dev.millrace.sdk.parser.Input;
import dev.millrace.sdk.parser.InputState;
import dev.millrace.sdk.text.Ascii;
import dev.millrace.sdk.text.Lines;

/** Finds exact record boundaries. It is several times faster than a {@link Tokenizer}, since it stops only at quotes. */
final class CsvChunker implements Chunker {
    // The tokenizer takes over for about this much, from a line end that is known to be outside quotes.
    private static final int TAIL_BYTES = 2 << 10;

    private final Dialect dialect;
    private final Tokenizer tokenizer;

    CsvChunker(Dialect dialect) {
        this.dialect = dialect;
        tokenizer = new Tokenizer(dialect, 1);
    }

    @Override
    public Answer process(Input input, InputState state) {
        if (dialect.escape() == Dialect.NONE
                && dialect.comment().isEmpty()
                && dialect.quote() != Dialect.NONE
                && input.remaining() > TAIL_BYTES) {
            skipMost(input);
        }
        while (tokenizer.cut(input) && tokenizer.flaw() != Tokenizer.Flaw.UNCLOSED_QUOTE) {
            input.consumeLine(tokenizer.end());
        }
        return Answer.INPUT_NEEDED;
    }

    private void skipMost(Input input) {
        byte[] text = input.bytes();
        int start = input.position();
        int limit = input.limit() - 1;
        int tail = limit - TAIL_BYTES;
        // `at` is always outside quotes.
        for (int at = start; at < limit; ) {
            int next = Ascii.find(text, at, limit, dialect.quote(), dialect.quote());
            int lineEnd = next > tail ? Lines.nextBreak(text, Math.max(at, tail), next) : next;
            if (lineEnd < next) {
                input.consumeLine(lineEnd);
                return;
            }
            at = next < limit && opens(text, start, next) ? skipQuoted(text, next + 1, limit) : next + 1;
        }
    }

    private boolean opens(byte[] text, int start, int at) {
        return at == start
                || text[at - 1] == dialect.delimiter()
                || Lines.isBreak(text[at - 1])
                || (dialect.spaced() && text[at - 1] == ' ' && at - 1 > start && text[at - 2] == dialect.delimiter());
    }

    private int skipQuoted(byte[] text, int from, int limit) {
        int at = Ascii.find(text, from, limit, dialect.quote(), dialect.quote());
        while (at + 1 < limit && text[at + 1] == dialect.quote()) {
            at = Ascii.find(text, at + 2, limit, dialect.quote(), dialect.quote());
        }
        return at + 1;
    }
}
