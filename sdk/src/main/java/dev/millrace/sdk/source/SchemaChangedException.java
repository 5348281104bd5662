package dev.millrace.sdk.source;

import dev.millrace.sdk.error.MillraceException;

/**
 * A value does not fit the type that was guessed for its column. The engine describes the table again and starts its
 * load over, once, so the source must by then base its types on every value.
 */
public final class SchemaChangedException extends MillraceException {
    public SchemaChangedException(String message) {
        super(message);
    }
}
