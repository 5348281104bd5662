package dev.millrace.sdk.error;

/**
 * A failure that may pass, such as a lost connection. The engine backs off, opens the source and target again, and
 * asks the target's state what was committed, so this is also right when the outcome of a commit is unknown.
 */
public final class TransientException extends MillraceException {
    public TransientException(String message) {
        super(message);
    }

    public TransientException(String message, Throwable cause) {
        super(message, cause);
    }
}
