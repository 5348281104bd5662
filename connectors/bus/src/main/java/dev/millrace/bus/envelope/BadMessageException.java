package dev.millrace.bus.envelope;

import dev.millrace.sdk.error.MillraceException;

/** A message cannot be read, and becomes a dead letter. */
public final class BadMessageException extends MillraceException {
    /** Takes the end of a sentence: "it is cut short". */
    public BadMessageException(String reason) {
        super(reason);
    }
}
