package dev.millrace.sdk.connector;

import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Something particular to one connector, which users call by name with {@code millrace connector call}.
 *
 * @param name lower-case words with hyphens between them
 * @param help one sentence
 * @param parameters the engine checks a call's arguments against them
 */
public record Method(String name, Kind kind, String help, List<Option> parameters, Function<Call, Reply> body) {
    /** Whether a call has an effect. */
    public enum Kind {
        /** It only looks. */
        QUERY,
        /** It may change the source. */
        OPERATION;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** One call. The body opens what it needs with the source's {@code options}, and closes it again. */
    public record Call(Endpoint endpoint, Options options, Options arguments, Context context) {}

    /** A table of text, small enough to hold in memory. Each row has a value for each column. */
    public record Reply(List<String> columns, List<List<@Nullable String>> rows) {
        /** A reply of one value. */
        public static Reply of(String column, String value) {
            return new Reply(List.of(column), List.of(List.of(value)));
        }
    }
}
