package dev.millrace.sdk.target;

import dev.millrace.sdk.error.MillraceException;
import org.jspecify.annotations.Nullable;

/**
 * The fastest way of loading met something that it cannot handle, such as a repeated key. The engine starts over with
 * {@link LoadRequest#careful} set, and the user sees no error.
 */
public final class ShortcutFailedException extends MillraceException {
    public ShortcutFailedException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
