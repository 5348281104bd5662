package dev.millrace.engine.verify;

import dev.millrace.sdk.error.UsageException;

/**
 * How to go about a comparison. Neither choice changes its result.
 *
 * @param examples how many rows of a table to show for each flaw
 */
public record Method(int examples, ServerHashes serverHashes) {
    private static final int MAX_EXAMPLES = 100_000;

    /** When to have two servers hash their own rows, if they can. */
    public enum ServerHashes {
        /** If the link to either is too slow to do better by fetching the rows. */
        AUTO,
        ALWAYS,
        NEVER
    }

    public Method {
        if (examples < 0 || examples > MAX_EXAMPLES) {
            throw new UsageException("--limit must be from 0 to " + MAX_EXAMPLES + ".");
        }
    }
}
