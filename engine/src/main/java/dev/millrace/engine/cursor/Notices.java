package dev.millrace.engine.cursor;

import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;

/** Passes on each notice once, for as long as runs keep giving it. Threads may share it. */
final class Notices implements Consumer<String> {
    private final Consumer<String> user;
    private Set<String> earlier = Set.of();
    private Set<String> current = new HashSet<>();

    Notices(Consumer<String> user) {
        this.user = user;
    }

    @Override
    public void accept(String notice) {
        if (isNews(notice)) {
            user.accept(notice);
        }
    }

    synchronized boolean isNews(String notice) {
        return current.add(notice) && !earlier.contains(notice);
    }

    /** Forgets those that have not come again since the last call. */
    synchronized void age() {
        earlier = current;
        current = new HashSet<>();
    }
}
