package dev.millrace.engine.admin;

import dev.millrace.engine.feed.Feeds;
import dev.millrace.engine.flow.Flow;
import dev.millrace.engine.flow.Side;
import dev.millrace.engine.open.Connectors;
import dev.millrace.engine.open.Opener;
import dev.millrace.engine.stream.Bookmark;
import dev.millrace.sdk.change.Mechanism;
import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.error.UsageException;
import dev.millrace.sdk.target.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Removes what a flow keeps in its source. The target's tables stay as they are. */
public record Teardown(Connectors connectors, Consumer<String> notices) {
    /**
     * Forgets the flow's position first, so that no failure can leave one whose changes are no longer kept.
     *
     * @return a phrase for each thing that was removed
     */
    public List<String> of(Flow flow) {
        if (connectors.find(flow.source().endpoint()).isQueue()) {
            try (Opener opener = new Opener(connectors, notices)) {
                // It reads no message, and so needs no key.
                return opener.feed(
                                Feeds.connection(flow.source())
                                        .keeping(name -> !name.equals("encryption"))
                                        .withDefault("format", "raw"),
                                Feeds.readerId(flow, connectors))
                        .map(feed -> feed.teardown())
                        .orElse(List.of());
            }
        }

        try (Opener opener = new Opener(connectors, notices)) {
            // A source that is down or mistyped must not cost the flow its position.
            opener.testConnection(Feeds.connection(flow.source()));
        }
        List<String> removed = new ArrayList<>();
        String id = forget(flow, removed)
                .orElseGet(() ->
                        connectors.idOf(connectors.nameOf(flow), flow.target().endpoint()));
        removed.addAll(of(Feeds.connection(flow.source()), id));
        return removed;
    }

    /** The same for a flow of which only the id is known, as its slot or its triggers show it. */
    public List<String> of(Side source, String id) {

        List<String> removed = new ArrayList<>();
        try (Opener opener = new Opener(connectors, notices)) {
            for (Mechanism mechanism : Mechanism.values()) {
                opener.capture(source, mechanism, id).ifPresent(capture -> removed.addAll(capture.teardown()));
            }
        }
        return removed;
    }

    /** Returns the id that the target has for the flow. */
    private Optional<String> forget(Flow flow, List<String> removed) {
        try (Opener opener = new Opener(connectors, notices)) {
            Target target = opener.target(flow.target(), flow.state());
            StoredFlow stored = StoredFlow.find(target, connectors.nameOf(flow)).orElse(null);
            if (stored == null || stored.changes() == null) {
                List<String> others = StoredFlow.all(target).stream()
                        .filter(other -> other.changes() != null)
                        .map(StoredFlow::name)
                        .toList();
                if (stored == null && !others.isEmpty()) {
                    notices.accept(
                            "The target does not know this flow. Those that follow changes into it have the --name: "
                                    + String.join("; ", others));
                }
                return Optional.empty();
            }
            new Positions(target, stored).forgetChanges();
            stored.bookmark().ifPresent(position -> removed.add("the position in the target"));
            return Optional.of(Bookmark.id(flow, connectors, target));
        } catch (UsageException mistake) {
            throw mistake;
        } catch (MillraceException gone) {
            notices.accept("The target was left as it is. " + gone.getMessage()
                    + " If it comes back, its next sync needs --full-refresh.");
            return Optional.empty();
        }
    }
}
