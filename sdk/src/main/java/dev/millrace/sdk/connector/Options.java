package dev.millrace.sdk.connector;

import dev.millrace.sdk.error.UsageException;
import dev.millrace.sdk.internal.Spans;
import dev.millrace.sdk.internal.Suggestions;
import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A connector's settings, checked against its declarations. */
public final class Options implements Serializable {
    private final Map<String, String> values;

    /**
     * Checks what the user gave.
     *
     * @param owner whose options they are, for messages: "the postgres source"
     * @throws UsageException if one is unknown, malformed or missing
     */
    public Options(String owner, List<Option> declared, Map<String, String> given) {
        List<String> names = declared.stream().map(Option::name).toList();
        for (String name : given.keySet()) {
            if (!names.contains(name)) {
                throw new UsageException(
                        "Unknown option " + name + " for " + owner + ". " + Suggestions.forUnknown(name, names));
            }
        }
        values = Map.copyOf(given);
        declared.forEach(option -> check(owner, option));
    }

    private void check(String owner, Option option) {
        String value = values.get(option.name());
        String problem;
        if (value == null) {
            problem = option.required() ? "is required" : null;
        } else {
            problem = switch (option.type()) {
                case TEXT, PATHS -> null;
                case DURATION -> Spans.isSpan(value) ? null : "must be a time such as 500ms, 5s or 2m";
                case INTEGER -> value.matches("\\d{1,9}") ? null : "must be a whole number";
                case BOOLEAN -> value.matches("(?i)true|false") ? null : "must be true or false";
            };
        }
        if (problem != null) {
            throw new UsageException("The option " + option.name() + " of " + owner + " " + problem + ".");
        }
    }

    private Options(Map<String, String> given) {
        values = Map.copyOf(given);
    }

    /** Options for a connector that {@linkplain Connector#checksOwnOptions checks them itself}. */
    public static Options unchecked(Map<String, String> given) {
        return new Options(given);
    }

    /** Everything that was given, by name. */
    public Map<String, String> given() {
        return values;
    }

    /** The value that was given, or else the default. */
    public Optional<String> text(Option option) {
        return Optional.ofNullable(values.get(option.name())).or(() -> Optional.ofNullable(option.defaultValue()));
    }

    public Optional<Integer> integer(Option option) {
        return text(option).map(Integer::valueOf);
    }

    public Optional<Duration> duration(Option option) {
        return text(option).map(value -> Spans.parse(option.name(), value));
    }

    public Optional<Boolean> flag(Option option) {
        return text(option).map(Boolean::valueOf);
    }
}
