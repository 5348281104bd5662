package dev.millrace.sdk.connector;

import dev.millrace.sdk.state.StateStore;
import java.nio.file.Path;

/** What the engine lends to a connector. Threads may share it. */
public interface Context {
    /** Tells the user something that is not a failure. A repeated notice is shown once. */
    void notice(String message);

    /**
     * The store for a target that cannot keep state itself: the database that the user named, or else this SQLite file,
     * which is made, with its folder, when first written. The engine closes it.
     */
    StateStore borrowState(Path defaultFile);

    /** The same where the file serves other targets too, each under its own name. */
    default StateStore borrowShare(Path defaultFile, String name) {
        return borrowState(defaultFile);
    }

    /** Where state goes that has no place beside its target. */
    static Path usersStateFile(String name) {
        String home = System.getenv("XDG_STATE_HOME");
        Path folder = home == null || home.isEmpty()
                ? Path.of(System.getProperty("user.home"), ".local", "state")
                : Path.of(home);
        return folder.resolve("millrace").resolve(name);
    }
}
