package dev.millrace.sdk.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * What a flow remembers besides its position: values, delivered keys, messages to send. Changes made here commit at
 * once. Those that must commit with rows go in a {@link Checkpoint}. Threads may share it.
 */
public interface Notes {
    int PAGE = 1000;

    /** Those of some names that exist. */
    Map<String, byte[]> get(String kind, Collection<String> names);

    /** Up to so many that follow a name, in a fixed order. The empty name comes before all. */
    Map<String, byte[]> after(String kind, String name, int most);

    long count(String kind);

    /** Makes all the changes or none. Of several to one note, the last stands. */
    void write(List<Note> changes);

    /** Adds a note unless there is one, and returns what that held. */
    Optional<byte[]> init(Note note);

    /** Removes the notes of a kind that were last written before a time. */
    void expire(String kind, Instant before);

    void clear(String kind);

    default Optional<byte[]> get(String kind, String name) {
        return Optional.ofNullable(get(kind, List.of(name)).get(name));
    }

    default Optional<String> text(String kind, String name) {
        return get(kind, name).map(content -> new String(content, UTF_8));
    }

    /** Gives all of a kind, some at a time. The consumer may change them. */
    default void pages(String kind, Consumer<Map<String, byte[]>> consumer) {
        Map<String, byte[]> page = after(kind, "", PAGE);
        while (!page.isEmpty()) {
            String last = List.copyOf(page.keySet()).get(page.size() - 1);
            boolean full = page.size() == PAGE;
            consumer.accept(page);
            page = full ? after(kind, last, PAGE) : Map.of();
        }
    }
}
