package dev.millrace.agent.config.tree;

import dev.millrace.sdk.error.MillraceException;

/** Something that is wrong on one line of a configuration file. */
public final class Mistake extends MillraceException {
    private final int line;

    public Mistake(int line, String message) {
        super(message);
        this.line = line;
    }

    public int line() {
        return line;
    }
}
