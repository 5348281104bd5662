package dev.millrace.sdk.source;

/** How far away an end is. Over a slow link, work on many tables goes side by side so that the waits overlap. Threads may share it. */
public interface Reach {
    /** Whether even its quickest answer has had to wait for the network. */
    default boolean isDistant() {
        return false;
    }

    /** How many threads may work on different tables at once, each with a connection. It may ask the server once. */
    default int lanes() {
        return 1;
    }
}
