package dev.millrace.sdk.error;

/** The command or configuration is wrong, and no data was touched. */
public final class UsageException extends MillraceException {
    public UsageException(String message) {
        super(message);
    }

    public UsageException(String message, Throwable cause) {
        super(message, cause);
    }
}
