package dev.millrace.file.parse;

import static java.util.Objects.requireNonNull;

import dev.millrace.sdk.parser.Answer;
import dev.millrace.sdk.parser.BadInputException;
import dev.millrace.sdk.parser.Chunker;
import dev.millrace.sdk.parser.Input;
import dev.millrace.sdk.parser.InputState;
import dev.millrace.sdk.parser.Parser;
import dev.millrace.sdk.parser.RejectedRecord;
import dev.millrace.sdk.parser.Worker;

/** The calling convention of parsers and chunkers. */
public final class Driver {
    private static final int MAX_IDLE_CALLS = 1000;

    private Driver() {}

    /** Has a parser that is set up parse all of an input. */
    public static void parse(Parser parser, Input input, Collector output, boolean indexed, Runnable checkCancelled) {
        input.reserve(1);
        for (int idle = 0; ; idle++) {
            checkCancelled.run();
            long offset = input.offset();
            long rows = output.rows();
            InputState state = input.state();
            Answer answer = requireNonNull(parser.process(input, state), "process answered null");
            if (answer == Answer.DONE || (answer == Answer.INPUT_NEEDED && state.isEnd())) {
                if (input.reserve(1)) {
                    throw new BadInputException(
                            input.offset(), "is incomplete: the parser stopped there. The file may be cut short.");
                }
                return;
            }
            if (answer == Answer.INPUT_NEEDED
                    || input.offset() > offset
                    || output.rows() > rows
                    || (indexed && answer == Answer.REJECT)) {
                idle = 0;
            }
            checkProgress(idle, input);
            switch (answer) {
                case INPUT_NEEDED -> input.reserve(input.remaining() + 1);
                case OUTPUT_NEEDED -> output.flush();
                case REJECT -> {
                    RejectedRecord record = parser.rejectedRecord();
                    if (!indexed && input.offset() == offset && idle > 1) {
                        throw stuck(input.offset());
                    }
                    output.reject(Math.max(0, input.offset() - record.extent()), record);
                }
                default -> {}
            }
        }
    }

    /** The first boundary that a chunker finds at or after an offset, or {@link Input#TO_THE_END}. */
    static long chunk(Chunker chunker, Input input, long least, Runnable checkCancelled) {
        for (int idle = 0; input.reserve(1); idle++) {
            checkCancelled.run();
            long offset = input.offset();
            InputState state = input.state();
            if (offset >= least) {
                return offset;
            }
            Answer answer = chunker.process(input, state);
            if (answer == Answer.DONE || (answer == Answer.INPUT_NEEDED && state.isEnd())) {
                break;
            }
            idle = answer == Answer.INPUT_NEEDED || input.offset() > offset ? 0 : idle;
            checkProgress(idle, input);
            if (answer == Answer.INPUT_NEEDED && input.offset() < least) {
                input.reserve(input.remaining() + 1);
            }
        }
        return Input.TO_THE_END;
    }

    /** The start of a record in an input that starts anywhere, or {@link Input#TO_THE_END} if none follows. */
    static long align(Worker worker, Input input, Runnable checkCancelled) {
        for (int idle = 0; input.reserve(1); idle++) {
            checkCancelled.run();
            InputState state = input.state();
            long offset = input.offset();
            Answer answer = worker.alignPortion(input, state);
            if (answer == Answer.DONE) {
                return input.reserve(1) ? input.offset() : Input.TO_THE_END;
            }
            idle = answer == Answer.INPUT_NEEDED || input.offset() > offset ? 0 : idle;
            checkProgress(idle, input);
            if (answer == Answer.INPUT_NEEDED
                    && (state.isEnd() || !(input.reserve(input.remaining() + 1) || input.remaining() > 0))) {
                break;
            }
        }
        return Input.TO_THE_END;
    }

    private static void checkProgress(int idle, Input input) {
        if (idle > MAX_IDLE_CALLS) {
            throw stuck(input.offset());
        }
    }

    static BadInputException stuck(long offset) {
        return new BadInputException(
                offset,
                "is where the parser made no progress: it kept going without consuming input. Check its process method.");
    }
}
