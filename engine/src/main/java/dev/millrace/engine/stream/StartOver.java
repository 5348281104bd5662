package dev.millrace.engine.stream;

import dev.millrace.sdk.error.MillraceException;

/** The tables or the snapshot are no longer what a pass took them for, so another must begin. */
final class StartOver extends MillraceException {
    StartOver(String reason) {
        super(reason);
    }
}
