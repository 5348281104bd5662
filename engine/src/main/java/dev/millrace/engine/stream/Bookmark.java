package dev.millrace.engine.stream;

import dev.millrace.engine.flow.Flow;
import dev.millrace.engine.open.Connectors;
import dev.millrace.sdk.change.Mechanism;
import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.state.Checkpoint;
import dev.millrace.sdk.state.Claim;
import dev.millrace.sdk.state.Counts;
import dev.millrace.sdk.state.Mode;
import dev.millrace.sdk.state.Published;
import dev.millrace.sdk.state.TableState;
import dev.millrace.sdk.target.Target;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;

/**
 * Where a flow stands among its source's changes. All its tables share it, so it is kept as the state of a table that
 * does not exist.
 *
 * @param source the endpoint, without its password
 * @param id what the source knows the flow by
 * @param lineage the run that began to capture. A table is in step only if it was loaded under the same.
 * @param position the connector's own text
 * @param time when the source was at that position
 */
public record Bookmark(Mechanism mechanism, String source, String id, String lineage, String position, Instant time) {
    private static final String NAME = TableName.RESERVED_PREFIX + "changes";
    private static final String FORMAT = "changes1";

    /** The name that it is claimed and stored under. */
    public static TableName place(Target target) {
        return new TableName(target.traits().defaultSchema(), NAME);
    }

    public static boolean isPlace(TableName table) {
        return table.name().equals(NAME);
    }

    /** Empty if the flow has none, or it was reset to an empty position. */
    public static Optional<Bookmark> find(Target target, String flow) {
        return target.state().tables().stream()
                .filter(state -> state.flow().equals(flow) && isPlace(state.table()))
                .flatMap(state -> of(state).stream())
                .findFirst();
    }

    /** What the source knows a flow by. It is kept from the first run on, so that the target can move to another address. */
    public static String id(Flow flow, Connectors connectors, Target target) {
        String name = connectors.nameOf(flow);
        return target.state().find(name, place(target)).stream()
                .map(TableState::published)
                .filter(Objects::nonNull)
                .map(Published::identity)
                .findFirst()
                .orElseGet(() -> connectors.idOf(name, flow.target().endpoint()));
    }

    public static Optional<Bookmark> of(TableState state) {
        Published last = state.published();
        if (last == null || last.position().isEmpty()) {
            return Optional.empty();
        }
        String[] words = last.definition().split(" ", -1);
        if (!words[0].equals(FORMAT)) {
            throw new MillraceException("The flow's position was stored by a newer Millrace. Upgrade Millrace.");
        }
        return Optional.of(new Bookmark(
                Mechanism.valueOf(words[1]), last.source(), last.identity(), words[2], last.position(), last.time()));
    }

    public Bookmark at(String newPosition, Instant newTime) {
        return new Bookmark(mechanism, source, id, lineage, newPosition, newTime);
    }

    /** What to commit, with the changes that led here. */
    public Checkpoint checkpoint(Claim claim, Mode mode, Counts counts) {
        Published published = new Published(
                claim.run(),
                source,
                String.join(" ", FORMAT, mechanism.name(), lineage),
                mode,
                id,
                false,
                position,
                time,
                counts);
        return Checkpoint.ofState(claim, published);
    }
}
