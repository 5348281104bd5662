package dev.millrace.engine.open;

import static java.util.stream.Collectors.joining;

import dev.millrace.engine.flow.Flow;
import dev.millrace.sdk.connector.Connector;
import dev.millrace.sdk.connector.Endpoint;
import dev.millrace.sdk.error.UsageException;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;

/** The connectors that are available. */
public record Connectors(List<Connector> all) {
    /** Those on the class path. */
    public static Connectors installed() {
        List<Connector> found = new ArrayList<>();
        ServiceLoader.load(Connector.class).forEach(found::add);
        return new Connectors(List.copyOf(found));
    }

    public Connector find(Endpoint endpoint) {
        for (Connector connector : all) {
            if (connector.handles(endpoint)) {
                return connector;
            }
        }
        throw new UsageException("No connector understands " + endpoint + ". Write an endpoint as one of: "
                + all.stream().map(Connector::form).collect(joining("; ")) + ".");
    }

    /** Starts loading, on a spare thread, the connectors that some of these words are endpoints of. */
    public void preload(List<String> words) {
        Thread thread = new Thread(
                () -> all.stream()
                        .filter(connector -> words.stream().map(Endpoint::new).anyMatch(connector::handles))
                        .forEach(Connector::preload),
                "millrace-preload");
        thread.setDaemon(true);
        thread.start();
    }

    /** What a flow's state is kept under. */
    public String nameOf(Flow flow) {
        return flow.name() != null
                ? flow.name()
                : identify(flow.source().endpoint()) + " -> "
                        + identify(flow.target().endpoint());
    }

    /** The spelling of an endpoint that names it in a flow. */
    public String identify(Endpoint endpoint) {
        return find(endpoint).identify(endpoint);
    }
}
