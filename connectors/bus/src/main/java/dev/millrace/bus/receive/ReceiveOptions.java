package dev.millrace.bus.receive;

import dev.millrace.sdk.connector.Option;

/** The options of a queue as a source. */
public final class ReceiveOptions {
    public static final Option SKIP = Option.of(
            "skip",
            Option.Type.TEXT,
            "Skip",
            "Messages with an unknown key to keep as dead letters, as the error names them or by their key's fingerprint, with commas between.",
            null);

    public static final Option MAX_RETURNS = Option.of(
            "max-returns",
            Option.Type.INTEGER,
            "Most returns",
            "Stops taking messages that have gone back to a quorum queue this often, before its delivery limit drops them.",
            "10");

    private ReceiveOptions() {}
}
