package dev.millrace.sdk.message;

import java.util.Optional;

/**
 * Text that a task keeps between runs, which {@code millrace state} can see and change too. A handler's changes commit
 * with its next delivery, or at the end of its turn, and are undone if the task fails before that.
 */
public interface Values {
    /** The name under which a poller keeps how far it has got. */
    String LAST_KEY = "%LastKey";

    Optional<String> get(String name);

    void set(String name, String value);

    /** Sets a value only if it has none, and returns the one that it had. */
    Optional<String> init(String name, String value);
}
