package dev.millrace.engine.flow;

import dev.millrace.sdk.connector.Endpoint;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Predicate;

/** A flow's source or target, with its connector's options. */
public record Side(Endpoint endpoint, Map<String, String> options) {
    public static Side of(String endpoint) {
        return new Side(new Endpoint(endpoint), Map.of());
    }

    /** The same with an option, unless it has been given. */
    public Side withDefault(String option, String value) {
        Map<String, String> all = new LinkedHashMap<>(options);
        all.putIfAbsent(option, value);
        return new Side(endpoint, all);
    }

    /** The same with only some of its options. */
    public Side keeping(Predicate<String> names) {
        Map<String, String> some = new LinkedHashMap<>(options);
        some.keySet().removeIf(names.negate());
        return new Side(endpoint, some);
    }

    /** Only the endpoint, since options may be secret. */
    @Override
    public String toString() {
        return endpoint.toString();
    }
}
