package dev.millrace.sdk.parser;

import static java.util.Objects.requireNonNull;

import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.text.Lines;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A parser for a format with one record on each line. It can be apportioned as it is. Blank lines are left out. */
public abstract class LineParser implements Parser {
    private @Nullable Output output;
    private @Nullable RejectedRecord rejected;

    /**
     * Puts the values of the line {@code text[from..to)}.
     *
     * @return null, or else the reason to reject the line
     */
    protected abstract @Nullable String parse(byte[] text, int from, int to, Output row);

    /** Whether a line is no record. */
    protected boolean skips(byte[] text, int from, int to) {
        return Lines.isBlank(text, from, to);
    }

    @Override
    public void setup(List<Column> columns, Output rows) {
        output = rows;
    }

    @Override
    public final Answer process(Input input, InputState state) {
        for (int end = input.lineEnd(); end >= 0; end = input.lineEnd()) {
            if (!take(input, end, requireNonNull(output))) {
                return Answer.REJECT;
            }
        }
        return state.isEnd() ? Answer.DONE : Answer.INPUT_NEEDED;
    }

    private boolean take(Input input, int end, Output row) {
        int start = input.position();
        long offset = input.offset();
        String terminator = input.consumeLine(end);
        if (skips(input.bytes(), start, end)) {
            return true;
        }
        String reason;
        try {
            reason = parse(input.bytes(), start, end, row);
        } catch (BadInputException flaw) {
            throw new BadInputException(offset, flaw.getMessage());
        }
        if (reason == null) {
            row.endRow(offset, input.offset());
        } else {
            rejected = RejectedRecord.of(input.bytes(), start, end, reason, terminator);
        }
        return reason == null;
    }

    @Override
    public final RejectedRecord rejectedRecord() {
        return requireNonNull(rejected);
    }
}
