package dev.millrace.sdk.change;

import dev.millrace.sdk.error.MillraceException;

/** The source can no longer give every change since a position, so only loading the tables again makes them right. */
public final class LostPositionException extends MillraceException {

    private final String why;

    /** Takes what has happened, without a full stop. */
    public LostPositionException(String why) {
        super(why + ", so changes may have been missed. Load the tables again with --full-refresh.");
        this.why = why;
    }

    public String why() {
        return why;
    }
}
