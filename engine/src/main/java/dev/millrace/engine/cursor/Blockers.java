package dev.millrace.engine.cursor;

import dev.millrace.engine.move.Control;
import dev.millrace.sdk.source.OpenWork;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What is left of the work that was open in a source when a ceiling was read.
 *
 * @param left each by its phase's letter and its id
 */
public record Blockers(Set<String> left) {
    private static final Duration BETWEEN_LOOKS = Duration.ofMillis(20);

    /** What a wait ended with: the blockers, and all that was open at the last look. */
    public record Outcome(Blockers blockers, List<OpenWork> open) {}

    public static Blockers parse(String text) {
        return new Blockers(Set.copyOf(List.of(text.split(",", -1))));
    }

    /** Waits a while for all that is open now to end. Empty if the source cannot tell what that is. */
    public static Optional<Outcome> await(
            Supplier<Optional<List<OpenWork>>> openWork, Duration patience, Control control) {
        long end = System.nanoTime() + patience.toNanos();
        return openWork.get().map(first -> {
            List<OpenWork> open = first;
            Blockers blockers = new Blockers(open.stream().map(Blockers::name).collect(Collectors.toSet()));
            while (!blockers.left.isEmpty() && System.nanoTime() - end < 0) {
                control.pause(BETWEEN_LOOKS);
                open = openWork.get().orElse(open);
                blockers = blockers.among(open);
            }
            return new Outcome(blockers, open);
        });
    }

    /** Those that are still open. One that has gone may have become anything in a later phase. */
    public Blockers among(List<OpenWork> open) {
        Set<String> names = open.stream().map(Blockers::name).collect(Collectors.toSet());
        OpenWork.Phase earliestGone = Stream.of(OpenWork.Phase.values())
                .filter(phase ->
                        left.stream().anyMatch(name -> name.startsWith(letter(phase)) && !names.contains(name)))
                .findFirst()
                .orElse(OpenWork.Phase.PREPARED);
        return new Blockers(open.stream()
                .filter(work -> includes(work) || work.phase().compareTo(earliestGone) > 0)
                .map(Blockers::name)
                .collect(Collectors.toSet()));
    }

    public boolean isEmpty() {
        return left.isEmpty();
    }

    boolean includes(OpenWork work) {
        return left.contains(name(work));
    }

    @Override
    public String toString() {
        return String.join(",", new TreeSet<>(left));
    }

    private static String name(OpenWork work) {
        return letter(work.phase()) + work.id();
    }

    private static String letter(OpenWork.Phase phase) {
        return phase.name().substring(0, 1);
    }
}
