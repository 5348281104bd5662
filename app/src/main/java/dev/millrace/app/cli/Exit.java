package dev.millrace.app.cli;

import dev.millrace.sdk.error.UsageException;

/** The exit statuses. */
final class Exit {
    static final int DONE = 0;
    static final int FAILED = 1;
    static final int USAGE = 2;
    static final int REJECTS = 3;
    static final int DIFFERENT = 4;

    private Exit() {}

    static int of(Throwable failure) {
        return failure instanceof UsageException ? USAGE : FAILED;
    }
}
