package dev.millrace.file.format.json;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.millrace.sdk.parser.BadInputException;
import dev.millrace.sdk.parser.ContinuousParser;
import dev.millrace.sdk.parser.Input;
import dev.millrace.sdk.parser.InputState;
import dev.millrace.sdk.parser.RejectedRecord;

/** Reads the elements of an array, or values that follow one another. */
final class ElementParser extends ContinuousParser {
    private final JsonLayout layout;

    ElementParser(JsonLayout layout) {
        this.layout = layout;
    }

    @Override
    protected void run() {
        ObjectReader reader = new ObjectReader(output());
        Input input = input();
        for (int next = Structure.peek(input, ","); next >= 0; next = Structure.peek(input, ",")) {
            if (next == ']' && layout.inArray()) {
                finish(input);
                return;
            }
            readRecord(reader, input);
        }
        if (layout.inArray() && input.state() == InputState.END_OF_FILE) {
            throw JsonLayout.cutShort();
        }
    }

    private void readRecord(ObjectReader reader, Input input) {
        long offset = input.offset();
        int end = reader.read(input.bytes(), input.position(), input.limit());
        if (end == ObjectReader.FAILED) {
            int length = reserveValue(input);
            end = reader.read(input.bytes(), input.position(), input.position() + length);
            if (end == ObjectReader.FAILED) {
                input.consume(length);
                reject(RejectedRecord.of(
                        input.bytes(),
                        input.position() - length,
                        input.position(),
                        reader.problem() + span(input.bytes(), input.position() - length, input.position()),
                        ""));
                return;
            }
        }
        reader.put(input.bytes());
        input.consume(end - input.position());
        output().endRow(offset, input.offset());
    }

    /** A stray quote makes one record of several. */
    private static String span(byte[] text, int from, int to) {
        long lines = new String(text, from, to - from, ISO_8859_1).lines().count();
        return lines > 1 ? " (it takes in " + lines + " lines)" : "";
    }

    /** Brings all of the next value into the window, and returns its length. */
    private int reserveValue(Input input) {
        while (true) {
            int end = Structure.endOfValue(input.bytes(), input.position(), input.limit());
            if (end != Structure.UNFINISHED) {
                return end - input.position();
            }
            if (!reserve(input.remaining() + 1)) {
                if (input.state() == InputState.END_OF_FILE
                        && (layout.inArray() || "{[\"".indexOf(input.bytes()[input.position()]) >= 0)) {
                    throw new BadInputException(
                            input.offset(),
                            "is never closed. The file is cut short, or a quote or bracket is missing.");
                }
                return input.remaining();
            }
        }
    }

    /** What follows the array holds no records, but shows whether the file is whole. */
    private void finish(Input input) {
        if (!new Structure(layout.depth()).skip(input)) {
            throw JsonLayout.cutShort();
        }
        if (Structure.peek(input, "\u001a") >= 0) {
            throw new BadInputException(
                    input.offset(), "comes after the end of the JSON document. Check the brackets before it.");
        }
    }
}
