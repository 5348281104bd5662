package dev.millrace.file.decode;

import dev.millrace.sdk.connector.Option;
import dev.millrace.sdk.connector.Options;
import dev.millrace.sdk.parser.BadInputException;
import java.io.Serializable;

/** How much compressed data may grow before it is taken for a decompression bomb. */
public record Expansion(int limit) implements Serializable {
    public static final Option OPTION = Option.of(
            "max-expansion",
            Option.Type.INTEGER,
            "Most expansion",
            "How many times compressed data may grow, past its first 32 MB.",
            "250");

    private static final long FREE_BYTES = 32 << 20;

    public static Expansion of(Options options) {
        return new Expansion(options.integer(OPTION).orElseThrow());
    }

    public void check(long compressed, long expanded) {
        if (expanded > FREE_BYTES && expanded / Math.max(1, compressed) > limit) {
            throw new BadInputException(
                    "expands to more than " + limit + " times its size, as a decompression bomb does."
                            + " If you trust it, raise --from " + OPTION.name() + ".");
        }
    }
}
