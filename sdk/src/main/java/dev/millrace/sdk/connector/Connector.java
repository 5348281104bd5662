package dev.millrace.sdk.connector;

import dev.millrace.sdk.change.Capture;
import dev.millrace.sdk.change.Mechanism;
import dev.millrace.sdk.source.Source;
import dev.millrace.sdk.target.Target;
import java.util.List;
import java.util.Optional;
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

    /** Whether one of its sources would take in what is written to a target, so that each run would add its own rows. */
    default boolean readsWhatItWrites(Endpoint source, Endpoint target) {
        return false;
    }

    /** Loads what opening an endpoint will need, without reaching anything. It runs on a spare thread during start-up. */
    default void preload() {}

    List<Option> sourceOptions();

    List<Option> targetOptions();

    /** Whether its source takes options beyond those declared, such as a plug-in's, and so must check them itself. */
    default boolean checksOwnOptions() {
        return false;
    }

    Source openSource(Endpoint endpoint, Options options, Context context);

    /**
     * Starts watching a source for new content, if it can be watched.
     *
     * @param whole whether each run needs all the content, as a mirror does, or only what is new
     */
    default Optional<Watch> watch(Endpoint endpoint, Options options, boolean whole) {
        return Optional.empty();
    }

    /**
     * Opens a flow's hold on a source's changes, if the source has this mechanism.
     *
     * @param options the source's
     * @param flow 16 hex digits that are the same in every run of one flow, and differ between flows
     */
    default Optional<Capture> openCapture(
            Endpoint endpoint, Options options, Context context, Mechanism mechanism, String flow) {
        return Optional.empty();
    }

    Target openTarget(Endpoint endpoint, Options options, Context context);
}
