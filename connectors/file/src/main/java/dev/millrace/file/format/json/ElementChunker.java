package dev.millrace.file.format.json;

import dev.millrace.sdk.parser.Answer;
import dev.millrace.sdk.parser.Chunker;
import dev.millrace.sdk.parser.Input;
import dev.millrace.sdk.parser.InputState;

/** Passes over whole values, up to the end of their array. */
final class ElementChunker implements Chunker {
    @Override
    public Answer process(Input input, InputState state) {
        byte[] text = input.bytes();
        while (input.remaining() > 0) {
            int from = input.position();
            if (text[from] == ']') {
                return Answer.DONE;
            }
            int end = text[from] == ',' || Structure.isSpace(text[from])
                    ? from + 1
                    : Structure.endOfValue(text, from, input.limit());
            if (end == Structure.UNFINISHED) {
                break;
            }
            input.consume(end - from);
        }
        return Answer.INPUT_NEEDED;
    }
}
