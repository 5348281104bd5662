package dev.millrace.bus.envelope;

import dev.millrace.sdk.connector.Option;
import dev.millrace.sdk.connector.Options;
import java.util.stream.Stream;

/** What a queue's messages look like. */
public enum Format {
    /** Millrace's own, with a header and perhaps encrypted. */
    ENVELOPE,
    /** A JSON object and nothing else. */
    JSON,
    /** Any bytes. */
    RAW;

    public static final Option OPTION =
            Option.of("format", Option.Type.TEXT, "Format", "envelope, or json or raw for plain messages.", null);

    public static Format of(Options options, Format usual) {
        return options.text(OPTION)
                .map(name -> Stream.of(values())
                        .filter(format -> format.name().equalsIgnoreCase(name))
                        .findFirst()
                        .orElseThrow(() -> OPTION.invalid(name, "envelope, json or raw")))
                .orElse(usual);
    }

    /** Whether the user has said that messages are not to be encrypted. */
    public static boolean isClear(Options options) {
        return options.text(Envelopes.ENCRYPTION).orElseThrow().equalsIgnoreCase(Envelopes.NONE);
    }
}
