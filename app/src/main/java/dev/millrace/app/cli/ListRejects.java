package dev.millrace.app.cli;

import dev.millrace.app.show.RecordText;
import dev.millrace.app.terminal.Figures;
import dev.millrace.app.terminal.Terminal;
import dev.millrace.app.terminal.TextTable;
import dev.millrace.engine.feed.outlet.Journal;
import dev.millrace.engine.replay.Reasons;
import dev.millrace.sdk.error.UsageException;
import dev.millrace.sdk.state.StateStore;
import dev.millrace.sdk.state.StoredReject;
import dev.millrace.sdk.state.TableState;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

@Command(
        name = "list",
        description = "List a target's rejected rows by reason, with their places and records.",
        customSynopsis = "millrace rejects list TARGET [FLAGS]",
        footer = {"%nExample:", "  millrace rejects list sqlite:shop.db --table orders"})
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class ListRejects implements Callable<Integer> {
    private static final int LONGEST_RECORD = 200;

    @ParentCommand
    RejectsCommand parent;

    @Mixin
    RejectFlags flags;

    @Option(
            names = "--limit",
            paramLabel = "N",
            description = "The most to show for each reason. Default: ${DEFAULT-VALUE}.")
    long limit = 10;

    /** The rejects that have one reason, apart from their values. */
    private static final class Group {
        final List<String> examples = new ArrayList<>();
        long count;
    }

    @Override
    public Integer call() {
        if (limit < 0) {
            throw new UsageException("--limit must be 0 or more.");
        }
        PrintWriter out = parent.millrace.terminal.out();
        List<TableState> shown = new ArrayList<>();
        flags.forEach(
                parent.millrace,
                known -> known.states().forEach(state -> {
                    show(known.store(), state, out);
                    shown.add(state);
                }));
        if (shown.isEmpty()) {
            out.println("No rejects.");
        }
        return Exit.DONE;
    }

    private void show(StateStore store, TableState state, PrintWriter out) {
        Map<String, Group> groups = new LinkedHashMap<>();
        store.rejects(state.flow(), state.table(), stored -> {
            if (flags.wants(stored)) {
                Group group =
                        groups.computeIfAbsent(Reasons.kindOf(stored.reject().reason()), unseen -> new Group());
                if (group.count++ < limit) {
                    group.examples.add(describe(stored));
                }
            }
        });
        long total = groups.values().stream().mapToLong(group -> group.count).sum();
        out.println(Terminal.printable((Journal.isPlace(state.table())
                        ? Figures.count(total, "dead letter")
                        : state.table() + ": " + Figures.count(total, "reject"))
                + " (flow " + state.flow() + ")"));
        groups.entrySet().stream()
                .sorted(Comparator.comparingLong(entry -> -entry.getValue().count))
                .forEach(entry -> {
                    Group group = entry.getValue();
                    out.println("  " + Figures.count(group.count) + " x " + Terminal.printable(entry.getKey()));
                    group.examples.forEach(out::println);
                    if (group.count > limit && limit > 0) {
                        out.println("    ... and " + Figures.count(group.count - limit)
                                + " more; raise --limit to see them.");
                    }
                });
    }

    private static String describe(StoredReject stored) {
        String note = stored.status() == StoredReject.Status.REPLAYED ? " (replayed before)" : "";
        return "    " + Terminal.printable(stored.reject() + note)
                + RecordText.of(stored)
                        .readable()
                        .map(content -> "\n      " + Terminal.printable(TextTable.cut(content, LONGEST_RECORD)))
                        .orElse("");
    }
}
