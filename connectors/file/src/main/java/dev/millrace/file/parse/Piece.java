package dev.millrace.file.parse;

import dev.millrace.sdk.parser.Input;
import dev.millrace.sdk.parser.InputState;
import java.io.Serializable;

/**
 * What one parser reads: the whole records in {@code [from, to)}, or the section {@code from} of an indexed file.
 *
 * @param ending what follows; {@code MORE} for a sample, which may stop in the middle of a record
 */
public record Piece(long from, long to, InputState ending) implements Serializable {
    static Piece last(long from) {
        return new Piece(from, Input.TO_THE_END, InputState.END_OF_FILE);
    }

    static Piece upTo(long from, long to, InputState ending) {
        return to == Input.TO_THE_END ? last(from) : new Piece(from, to, ending);
    }
}
