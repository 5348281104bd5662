package dev.millrace.engine.cursor;

import static java.util.Objects.requireNonNull;

import dev.millrace.engine.move.Control;
import dev.millrace.sdk.internal.Futures;
import dev.millrace.sdk.internal.Lists;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.source.CursorScale;
import dev.millrace.sdk.source.OpenWork;
import dev.millrace.sdk.source.Source;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/** Raises the positions of an attempt's tables as far as no commit can come behind them, with one wait for all. */
final class Settling {
    private static final Duration BRIEFLY = Duration.ofMillis(50);
    private static final Duration A_WHILE = Duration.ofMillis(300);
    private static final Duration AT_MOST = Duration.ofSeconds(2);
    private static final int MOST_NAMED = 3;

    private final Map<TableName, Ceiling> ceilings = new HashMap<>();
    private final Map<TableName, Standing> risen = new HashMap<>();
    private final boolean appends;
    private final Consumer<String> notices;

    /** Reads the ceilings in the order of the tables, and only then looks at what is open. */
    Settling(
            Source source,
            List<Tracking> tables,
            Function<Tracking, Standing> last,
            boolean appends,
            int lanes,
            Rounds rounds,
            Control control,
            Consumer<String> notices) {
        this.appends = appends;
        this.notices = notices;
        // Only an append of linked tables depends on the order, since it holds back what is above a ceiling.
        boolean linked = tables.stream()
                .anyMatch(table -> !table.plan().source().parents().isEmpty());
        Function<Tracking, Ceiling> found = Futures.sideBySide(
                linked && appends ? 1 : lanes,
                tables,
                table -> Ceiling.of(table, rounds.isHurried() ? BRIEFLY : AT_MOST, !appends));
        tables.forEach(table -> ceilings.put(table.name(), found.apply(table)));
        List<Tracking> rising = tables.stream()
                .filter(table -> last.apply(table).isBelow(ceiling(table).value()))
                .toList();
        rising.forEach(table -> control.pause(Duration.ofNanos(ceiling(table).closes() - System.nanoTime())));
        // A blocker delays an append's rows, and has a first load read twice. Otherwise it costs little.
        boolean costly =
                appends || rising.stream().anyMatch(table -> last.apply(table).value() == null);
        Optional<Blockers.Outcome> waited = rising.isEmpty()
                ? Optional.empty()
                : Blockers.await(source::openWork, rounds.isHurried() ? BRIEFLY : costly ? AT_MOST : A_WHILE, control);
        tables.forEach(table ->
                risen.put(table.name(), last.apply(table).towards(ceiling(table).value(), waited)));
        nameBlockers(
                rising.stream()
                        .filter(table -> risen(table).isBelow(ceiling(table).value()))
                        .toList(),
                waited,
                rounds);
        tables.forEach(this::explain);
    }

    Ceiling ceiling(Tracking table) {
        return requireNonNull(ceilings.get(table.name()));
    }

    Standing risen(Tracking table) {
        return requireNonNull(risen.get(table.name()));
    }

    private void nameBlockers(List<Tracking> held, Optional<Blockers.Outcome> waited, Rounds rounds) {
        List<Blockers> awaited = held.stream()
                .map(table -> risen(table).pending())
                .filter(Objects::nonNull)
                .map(Standing.Pending::blockers)
                .toList();
        List<String> names = rounds.worthNaming(
                held.isEmpty()
                        ? List.of()
                        : waited.map(outcome -> outcome.open().stream()
                                        .filter(work -> awaited.stream().anyMatch(blockers -> blockers.includes(work)))
                                        .map(OpenWork::description)
                                        .toList())
                                .orElse(
                                        List.of(
                                                "a current list of the source's transactions, which others ask for too often")));
        if (!names.isEmpty()) {
            notices.accept("The position of "
                    + Choice.list(held.stream().map(Tracking::name).toList()) + " waits for "
                    + Lists.abridge(names, MOST_NAMED)
                    + ". Until then newer rows are "
                    + (appends ? "held back." : "delivered, and read again by every run."));
        }
    }

    private void explain(Tracking table) {
        String field = table.field().name();
        if (ceiling(table).future()) {
            notices.accept("Some rows of " + table.name() + " have a time in " + field
                    + " that the source's clock has not passed, so they are "
                    + (appends ? "held back" : "delivered, and read again by every run") + " until it has.");
        }
        BigDecimal top = ceiling(table).value();
        BigDecimal value = risen(table).value();
        if (appends
                && table.column().scale() == CursorScale.NUMBER
                && top != null
                && value != null
                && top.compareTo(value) < 0) {
            notices.accept("The highest " + field + " of " + table.name() + " is below its position, "
                    + CursorScale.NUMBER.format(value)
                    + ". If the source has started counting again, use --full-refresh.");
        }
    }
}
