package dev.millrace.engine.flow;

import dev.millrace.sdk.connector.Endpoint;
import java.util.Map;

/** A flow's source or target, with its connector's options. */
public record Side(Endpoint endpoint, Map<String, String> options) {
    public static Side of(String endpoint) {
        return new Side(new Endpoint(endpoint), Map.of());
    }

    /** Only the endpoint, since options may be secret. */
    @Override
    public String toString() {
        return endpoint.toString();
    }
}
