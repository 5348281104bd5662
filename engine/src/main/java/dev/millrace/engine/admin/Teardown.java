package dev.millrace.engine.admin;

import dev.millrace.engine.flow.Flow;
import dev.millrace.engine.flow.Side;
import dev.millrace.engine.open.Connectors;
import dev.millrace.engine.open.Opener;
import dev.millrace.sdk.change.Mechanism;
import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.error.UsageException;
import dev.millrace.sdk.target.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Removes what a flow keeps in its source. The target's tables stay as they are. */
public record Teardown(Connectors connectors, Consumer<String> notices) {
    /**
     * Forgets the flow's position first, so that no failure can leave one whose changes are no longer kept.
     *
     * @return a phrase for each thing that was removed
     */
    public List<String> of(Flow flow) {
        String name = connectors.nameOf(flow);
        try (Opener opener = new Opener(connectors, notices)) {
            // A source that is down or mistyped must not cost the flow its position.
            opener.testConnection(flow.source());
        }
        List<String> removed = new ArrayList<>(forget(flow, name));
        removed.addAll(of(flow.source(), connectors.idOf(name, flow.target().endpoint())));
        return removed;
    }

    /** The same for a flow of which only the id is known, as its slot or its triggers show it. */
    public List<String> of(Side source, String id) {
        if (!id.matches("[0-9a-f]{16}")) {
            throw new UsageException(
                    "--id takes the 16 hex digits in the name of a flow's slot or triggers, not \"" + id + "\".");
        }
        List<String> removed = new ArrayList<>();
        try (Opener opener = new Opener(connectors, notices)) {
            for (Mechanism mechanism : Mechanism.values()) {
                opener.capture(source, mechanism, id).ifPresent(capture -> removed.addAll(capture.teardown()));
            }
        }
        return removed;
    }

    private List<String> forget(Flow flow, String name) {
        try (Opener opener = new Opener(connectors, notices)) {
            Target target = opener.target(flow.target(), flow.state());
            StoredFlow stored = StoredFlow.find(target, name).orElse(null);
            if (stored == null || stored.changes() == null) {
                return List.of();
            }
            new Positions(target, stored).forgetChanges();
            return stored.bookmark().isPresent() ? List.of("the position in the target") : List.of();
        } catch (UsageException mistake) {
            throw mistake;
        } catch (MillraceException gone) {
            notices.accept("The target was left as it is. " + gone.getMessage()
                    + " If it comes back, its next sync needs --full-refresh.");
            return List.of();
        }
    }
}
