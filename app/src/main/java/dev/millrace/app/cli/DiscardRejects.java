package dev.millrace.app.cli;

import dev.millrace.app.terminal.Figures;
import dev.millrace.engine.feed.outlet.Journal;
import dev.millrace.engine.open.Opener;
import dev.millrace.sdk.state.StateStore;
import dev.millrace.sdk.state.TableState;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.ParentCommand;

@Command(
        name = "discard",
        description = "Give up dead letters for good, or with --table that table's rejects.",
        customSynopsis = "millrace rejects discard CONFIG|TARGET [FLAGS]")
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class DiscardRejects implements Callable<Integer> {
    @ParentCommand
    RejectsCommand parent;

    @Mixin
    RejectFlags flags;

    @Override
    public Integer call() {
        Millrace millrace = parent.millrace;
        try (Opener opener = millrace.opener()) {
            RejectFlags.Known known = flags.open(flags.stored.place(millrace), opener);
            List<TableState> tables = known.states().stream()
                    .filter(state -> !Journal.isPlace(state.table()))
                    .toList();
            if (flags.table != null && !tables.isEmpty()) {
                millrace.terminal.say("Discarded "
                        + Figures.count(discard(known.store(), RejectFlags.theOnly(tables)), "reject") + ".");
                return Exit.DONE;
            }
            long letters = flags.revive(known, true);
            millrace.terminal.say(
                    letters > 0
                            ? Figures.count(letters, "dead letter") + " will be dropped at the flow's next turn."
                            : "No dead letters to discard."
                                    + (tables.isEmpty() ? "" : " To give up a table's rejects, name it with --table."));
        }
        return Exit.DONE;
    }

    private int discard(StateStore store, TableState table) {
        List<Long> ids = new ArrayList<>();
        store.rejects(table.flow(), table.table(), stored -> {
            if (flags.wants(stored)) {
                ids.add(stored.id());
            }
        });
        store.discard(table.flow(), table.table(), ids);
        return ids.size();
    }
}
