package dev.millrace.sdk.target;

import dev.millrace.sdk.error.MillraceException;

/**
 * The fastest way of loading met something that it cannot handle, such as a repeated key. The engine starts over with
 * {@link LoadRequest#careful} set, and the user sees no error.
 */
public final class ShortcutFailedException extends MillraceException {
    public ShortcutFailedException(String message, Throwable cause) {
        super(message, cause);
    }
}
