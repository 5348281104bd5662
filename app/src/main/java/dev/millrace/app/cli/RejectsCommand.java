package dev.millrace.app.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.app.terminal.Figures;
import dev.millrace.app.terminal.Terminal;
import dev.millrace.app.terminal.TextTable;
import dev.millrace.engine.open.Opener;
import dev.millrace.sdk.error.Suggestions;
import dev.millrace.sdk.error.UsageException;
import dev.millrace.sdk.state.Reject;
import dev.millrace.sdk.state.TableState;
import java.io.PrintWriter;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

@Command(
        name = "rejects",
        description = "Look at the rows that could not be delivered.",
        synopsisSubcommandLabel = "COMMAND",
        subcommands = RejectsCommand.ListRejects.class)
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class RejectsCommand {
    @ParentCommand
    Millrace millrace;

    @Command(
            name = "list",
            description = "List a target's rejected rows, with their places, reasons and records.",
            customSynopsis = "millrace rejects list TARGET [FLAGS]",
            footer = {"%nExample:", "  millrace rejects list sqlite:shop.db --table orders"})
    static final class ListRejects implements Callable<Integer> {
        private static final int LONGEST_RECORD = 200;

        @ParentCommand
        RejectsCommand parent;

        @Parameters(paramLabel = "TARGET", description = "A target that was synced to.")
        String target;

        @Mixin
        TargetFlags flags;

        @Option(names = "--table", paramLabel = "NAME", description = "Only this table's rejects.")
        @Nullable
        String table;

        @Option(names = "--name", paramLabel = "FLOW", description = "Only this flow's rejects.")
        @Nullable
        String flow;

        @Option(
                names = "--limit",
                paramLabel = "N",
                description = "The most to show of each table. Default: ${DEFAULT-VALUE}.")
        long limit = 100;

        @Override
        public Integer call() {
            if (limit < 0) {
                throw new UsageException("--limit must be 0 or more.");
            }
            PrintWriter out = parent.millrace.terminal.out();
            try (Opener opener = parent.millrace.opener()) {
                TargetFlags.Known known = flags.tables(opener, target);
                List<TableState> states =
                        only("table", table, state -> state.table().toString(), known.states());
                states = only("flow", flow, TableState::flow, states).stream()
                        .filter(state -> state.rejects() > 0)
                        .toList();
                for (TableState state : states) {
                    out.println(Terminal.printable(state.table() + ": " + Figures.count(state.rejects(), "reject")
                            + " (flow " + state.flow() + ")"));
                    known.store().rejects(state.flow(), state.table(), limit, stored -> show(stored.reject(), out));
                    if (state.rejects() > limit) {
                        out.println("  ... and " + Figures.count(state.rejects() - limit)
                                + " more; raise --limit to see them.");
                    }
                }
                if (states.isEmpty()) {
                    out.println("No rejects.");
                }
            }
            return Exit.DONE;
        }

        private static List<TableState> only(
                String what, @Nullable String wanted, Function<TableState, String> name, List<TableState> states) {
            List<TableState> found = states.stream()
                    .filter(state -> wanted == null || name.apply(state).equals(wanted))
                    .toList();
            if (found.isEmpty() && wanted != null) {
                throw new UsageException("The target knows no " + what + " " + wanted + ". "
                        + Suggestions.forUnknown(
                                wanted, states.stream().map(name).distinct().toList()));
            }
            return found;
        }

        private static void show(Reject reject, PrintWriter out) {
            out.println("  " + Terminal.printable(reject.toString()));
            out.println("    "
                    + Terminal.printable(
                            TextTable.cut(new String(reject.record().bytes(), UTF_8), LONGEST_RECORD)));
        }
    }
}
