package dev.millrace.engine.feed.poll;

import dev.millrace.engine.flow.Side;
import dev.millrace.sdk.connector.Option;
import dev.millrace.sdk.connector.Options;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The options that make a SQL source a poller. They are the engine's, and no connector sees them. */
public final class PollOptions {
    static final Option PARAMETERS = text(
            "parameters",
            "Parameters",
            "What fills the query's ? marks, with commas between: %LastKey, $setting, &value, or a literal such as 5 or 'a, b'.",
            null);
    static final Option PARAMETER_TYPES =
            text("parameter-types", "Parameter types", "Their SQL types, such as INTEGER. The rest are VARCHAR.", null);
    public static final Option KEY_FIELD = text("key-field", "Key field", "The column that identifies a row.", "ID");
    static final Option DELETE_QUERY = text(
            "delete-query", "Delete query", "A statement with one ? for the key, run once a row is delivered.", null);
    static final Option MAX_STRING_LENGTH = Option.of(
            "max-string-length",
            Option.Type.INTEGER,
            "Longest string",
            "Longer text reaches a handler as a stream.",
            "1000000");
    public static final Option FINISH_RESULT_SET = Option.of(
            "finish-result-set",
            Option.Type.BOOLEAN,
            "Finish the result",
            "Has a request to stop wait for all rows of the query.",
            "false");
    static final Option GAP_WAIT = Option.of(
            "gap-wait",
            Option.Type.DURATION,
            "Wait at a gap",
            "How long %LastKey waits at a gap in the keys. Default: for open transactions, or 1m where those cannot be seen.",
            null);

    public static final List<Option> ALL = List.of(
            PARAMETERS, PARAMETER_TYPES, KEY_FIELD, DELETE_QUERY, MAX_STRING_LENGTH, FINISH_RESULT_SET, GAP_WAIT);

    private PollOptions() {}

    public static boolean isOne(String name) {
        return ALL.stream().anyMatch(option -> option.name().equals(name));
    }

    public static Options of(Side source) {
        return new Options("the poller", ALL, source.keeping(PollOptions::isOne).options());
    }

    private static Option text(String name, String label, String help, @Nullable String fallback) {
        return Option.of(name, Option.Type.TEXT, label, help, fallback);
    }
}
