package dev.millrace.app.cli;

import static java.util.stream.Collectors.joining;

import dev.millrace.app.show.Shell;
import dev.millrace.engine.admin.FeedState;
import dev.millrace.engine.feed.outlet.Journal;
import dev.millrace.engine.open.Opener;
import dev.millrace.sdk.error.UsageException;
import dev.millrace.sdk.internal.Suggestions;
import dev.millrace.sdk.state.StateStore;
import dev.millrace.sdk.state.StoredReject;
import dev.millrace.sdk.state.TableState;
import dev.millrace.sdk.target.Target;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A target, and which of its rejects are meant. */
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class RejectFlags {
    @Mixin
    StoredFlags stored;

    @Option(names = "--table", paramLabel = "NAME", description = "Only this table's rejects.")
    @Nullable
    String table;

    @Option(
            names = "--file",
            paramLabel = "PATH",
            description = "Only the rejects from files whose paths end so, or the dead letter with this id.")
    String file = "";

    /** The target's state, with every table of every flow that is meant. */
    record Known(Place place, Target target, List<TableState> states) {
        StateStore store() {
            return target.state();
        }
    }

    /** Works with each target that is meant, and those of its tables that are meant and have rejects. */
    void forEach(Millrace millrace, Consumer<Known> work) {
        for (Place place : stored.places(millrace)) {
            try (Opener opener = millrace.opener()) {
                work.accept(open(place, opener));
            }
        }
    }

    Known open(Place place, Opener opener) {
        Target opened = place.open(opener);
        List<TableState> states = place.flows(opened).stream()
                .flatMap(each -> each.tables().stream())
                .toList();
        List<TableState> meant = states.stream()
                .filter(state -> table == null || state.table().toString().equals(table))
                .toList();
        if (meant.isEmpty() && table != null && place.source() == null) {
            throw new UsageException("The target knows no table " + table + ". "
                    + Suggestions.forUnknown(
                            table,
                            states.stream()
                                    .map(state -> state.table().toString())
                                    .distinct()
                                    .toList()));
        }
        return new Known(
                place,
                opened,
                meant.stream().filter(state -> state.rejects() > 0).toList());
    }

    /** Has the flows of a target deliver their dead letters again or drop them, and returns how many those are. */
    long revive(Known known, boolean discard) {
        return known.states().stream()
                .filter(state -> Journal.isPlace(state.table()))
                .mapToLong(state ->
                        new FeedState(known.target(), state.flow()).revive(state.table(), this::wants, discard))
                .sum();
    }

    boolean wants(StoredReject kept) {
        String origin = " " + kept.reject().record().origin().strip();
        return file.isEmpty() || origin.endsWith(kept.reject().isDeadLetter() ? " " + file.strip() : file);
    }

    /** Refuses a choice that is not down to one table of one flow. */
    static TableState theOnly(List<TableState> states) {
        if (states.size() > 1) {
            boolean oneTable = states.stream().map(TableState::table).distinct().count() == 1;
            throw new UsageException("Several " + (oneTable ? "flows" : "tables") + " have rejects. Choose one with:"
                    + states.stream()
                            .map(state -> "\n  "
                                    + (oneTable
                                            ? "--name " + Shell.quote(state.flow())
                                            : "--table "
                                                    + Shell.quote(state.table().toString())))
                            .distinct()
                            .collect(joining()));
        }
        return states.get(0);
    }
}
