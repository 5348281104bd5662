package dev.millrace.sdk.error;

import org.jspecify.annotations.Nullable;

/**
 * A failure whose message is fit for a user: it says what failed, where, and what to do, and holds no secret. The
 * engine does not retry it.
 */
public class MillraceException extends RuntimeException {
    public MillraceException(String message) {
        super(message);
    }

    public MillraceException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }
}
