package dev.millrace.sdk.source;

import dev.millrace.sdk.error.MillraceException;

/** A source has records, but none from which even the columns of a table could be learned. */
public final class NoRowsException extends MillraceException {
    public NoRowsException(String message) {
        super(message);
    }
}
