package dev.millrace.sdk.connector;

import dev.millrace.sdk.source.Source;
import dev.millrace.sdk.target.Target;
import java.util.List;
import java.util.ServiceLoader;

/**
 * One kind of endpoint. Connectors are found by {@link ServiceLoader} and all are created on every run, so load no
 * driver before one is opened.
 */
public interface Connector {
    /** A short lower-case name. */
    String name();

    /** How its endpoints are written, for help. */
    String form();

    boolean handles(Endpoint endpoint);

    /** The one spelling of an endpoint that names it in a flow: with no secret, and the same from any folder. */
    String identify(Endpoint endpoint);

    /** Loads what opening an endpoint will need, without reaching anything. It runs on a spare thread during start-up. */
    default void preload() {}

    List<Option> sourceOptions();

    List<Option> targetOptions();

    Source openSource(Endpoint endpoint, Options options, Context context);

    Target openTarget(Endpoint endpoint, Options options, Context context);
}
