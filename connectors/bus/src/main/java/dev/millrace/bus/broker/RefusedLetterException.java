package dev.millrace.bus.broker;

import dev.millrace.sdk.error.MillraceException;
import java.util.List;

/** A broker will not take a letter, however often it is sent. */
public final class RefusedLetterException extends MillraceException {
    private final transient Letter letter;
    private final transient List<Letter> unsent;

    /** Takes the first that was refused, and all that are not known to be stored. */
    public RefusedLetterException(String message, Letter letter, List<Letter> unsent) {
        super(message);
        this.letter = letter;
        this.unsent = unsent;
    }

    public Letter letter() {
        return letter;
    }

    public List<Letter> unsent() {
        return unsent;
    }
}
