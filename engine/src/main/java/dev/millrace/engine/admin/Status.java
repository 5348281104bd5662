package dev.millrace.engine.admin;

import dev.millrace.engine.flow.Side;
import dev.millrace.engine.open.Connectors;
import dev.millrace.engine.open.Opener;
import dev.millrace.sdk.error.UsageException;
import dev.millrace.sdk.state.TableState;
import dev.millrace.sdk.target.Receipts;
import dev.millrace.sdk.target.Target;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * How one flow is doing.
 *
 * @param standing empty unless it has a position among its source's changes
 */
public record Status(Positions positions, Optional<Standing> standing, Optional<Receipts> receipts, boolean unsent) {
    /** Going by the target alone. */
    public static Status of(Target target, StoredFlow flow) {
        return new Status(
                new Positions(target, flow),
                flow.bookmark().map(Standing::of),
                target.receipts(flow.name()),
                target.hasUnsent(flow.name()));
    }

    /**
     * Asks a source about those of some flows that read its changes.
     *
     * @param chosen whether the user has picked the flow, whose source may then have moved since it last ran
     */
    public static List<Status> ask(
            List<Status> all, Side source, boolean chosen, Connectors connectors, Opener opener) {
        String identity = connectors.identify(source.endpoint());
        List<String> known = all.stream()
                .flatMap(status -> status.standing.stream())
                .map(standing -> standing.bookmark().source())
                .distinct()
                .toList();
        if (!known.isEmpty() && !chosen && !known.contains(identity)) {
            throw new UsageException("No flow reads the changes of " + identity + ". Name one of: "
                    + String.join(", ", known) + ". If the source has moved, pick its flow with --name.");
        }
        return all.stream()
                .map(status -> new Status(
                        status.positions,
                        status.standing.map(standing ->
                                chosen || standing.bookmark().source().equals(identity)
                                        ? Standing.ask(standing.bookmark(), opener, source)
                                        : standing),
                        status.receipts,
                        status.unsent))
                .toList();
    }

    public StoredFlow flow() {
        return positions.flow();
    }

    /** The most that a change which a table lacks can have waited; empty if the table has never been in step. */
    public Optional<Duration> lag(TableState table, Instant now) {
        if (positions.isInStep(table)) {
            return standing.map(shared -> shared.lag(now));
        }
        return Optional.ofNullable(table.published())
                .map(last -> last.time().isAfter(now) ? Duration.ZERO : Duration.between(last.time(), now));
    }
}
