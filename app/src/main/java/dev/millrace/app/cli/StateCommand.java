package dev.millrace.app.cli;

import static java.util.stream.Collectors.joining;

import dev.millrace.app.terminal.Terminal;
import dev.millrace.app.terminal.TextTable;
import dev.millrace.engine.admin.Adoption;
import dev.millrace.engine.admin.Positions;
import dev.millrace.engine.admin.Standing;
import dev.millrace.engine.admin.StoredFlow;
import dev.millrace.engine.flow.Pace;
import dev.millrace.engine.flow.Side;
import dev.millrace.engine.open.Opener;
import dev.millrace.sdk.error.UsageException;
import dev.millrace.sdk.schema.TableName;
import java.io.PrintWriter;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

@Command(
        name = "state",
        description = "See and change where flows stand. A change stops a run of the flow.",
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {
            StateCommand.Show.class,
            StateCommand.Get.class,
            StateCommand.Move.class,
            StateCommand.Init.class,
            StateCommand.Reset.class
        })
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class StateCommand {
    @ParentCommand
    Millrace millrace;

    @Command(
            name = "show",
            description = "Show every stored position, with the terms that it rests on.",
            customSynopsis = "millrace state show TARGET [FLAGS]")
    static final class Show implements Callable<Integer> {
        @ParentCommand
        StateCommand parent;

        @Mixin
        StoredFlags flags;

        @Option(names = "--json", description = "Print the result as one JSON object.")
        boolean json;

        @Override
        public Integer call() {
            PrintWriter out = parent.millrace.terminal.out();
            try (Opener opener = parent.millrace.opener()) {
                List<StoredFlow> flows = flags.flows(flags.open(opener));
                if (json) {
                    Json.print(
                            Json.object(
                                    "flows", flows.stream().map(StateText::json).toList()),
                            out);
                } else {
                    flows.forEach(flow -> StateText.print(flow, out));
                }
            }
            return Exit.DONE;
        }
    }

    @Command(
            name = "get",
            description = "Print one position, as set takes it.",
            customSynopsis = "millrace state get TARGET [FLAGS]")
    static final class Get implements Callable<Integer> {
        @ParentCommand
        StateCommand parent;

        @Mixin
        StoredFlags flags;

        @Option(names = "--table", paramLabel = "NAME", description = "The table, if several have cursors.")
        @Nullable
        String table;

        @Override
        public Integer call() {
            try (Opener opener = parent.millrace.opener()) {
                parent.millrace
                        .terminal
                        .out()
                        .println(Terminal.printable(flags.positions(opener).get(table)));
            }
            return Exit.DONE;
        }
    }

    @Command(
            name = "set",
            description = "Move a position. Changes that it passes over are not delivered.",
            customSynopsis = "millrace state set TARGET POSITION [FLAGS]",
            footer = {"%nExample:", "  millrace state set sqlite:shop.db '2026-05-31 18:00:00' --table orders"})
    static final class Move implements Callable<Integer> {
        @ParentCommand
        StateCommand parent;

        @Mixin
        StoredFlags flags;

        @Parameters(
                index = "1",
                paramLabel = "POSITION",
                description = "As get prints it, or a cursor's plain number or time.")
        String position;

        @Option(names = "--table", paramLabel = "NAME", description = "The table, if several have cursors.")
        @Nullable
        String table;

        @Mixin
        NamedSourceFlags source;

        @Override
        public Integer call() {
            try (Opener opener = parent.millrace.opener()) {
                Positions positions = flags.positions(opener);
                String stored = positions.set(table, position, moved -> {
                    Side side = source.side()
                            .orElseThrow(() -> new UsageException(
                                    "Only the source can tell whether that is a position. Name it: --source "
                                            + Shell.quote(moved.source())));
                    Standing.ask(moved, opener, side).requireUsable();
                });
                parent.millrace.terminal.out().println("The position is now " + Terminal.printable(stored));
            }
            return Exit.DONE;
        }
    }

    @Command(
            name = "init",
            description =
                    "Start a flow without a first load, for a target that is filled already. Give it the flags that the sync will have.",
            customSynopsis = "millrace state init SOURCE TARGET [FLAGS]",
            sortOptions = false,
            footer = {
                "%nExample:",
                "  millrace state init postgres://app@db/shop postgres://app@replica/shop --changes log --mode mirror"
            })
    static final class Init implements Callable<Integer> {
        @ParentCommand
        StateCommand parent;

        @Mixin
        FlowFlags flags;

        @Option(
                names = "--position",
                paramLabel = "POSITION",
                description = "Where to start. Default: now, or the highest value of the cursor in the target.")
        @Nullable
        String position;

        @Override
        public Integer call() {
            Millrace millrace = parent.millrace;
            TextTable text = new TextTable(List.of("table", "position"));
            new Adoption(flags.flow(Pace.UNLIMITED, false), millrace.connectors, millrace.notices())
                    .at(position)
                    .forEach((table, start) -> text.add(List.of(table, start)));
            text.print(millrace.terminal.out());
            millrace.terminal.say(
                    "No row was read. A sync brings what changes from here on, and millrace verify shows whether the rest is equal.");
            return Exit.DONE;
        }
    }

    @Command(
            name = "reset",
            description = "Forget a flow's positions, so that its next sync reads every row. No row is touched.",
            customSynopsis = "millrace state reset TARGET [FLAGS]")
    static final class Reset implements Callable<Integer> {
        @ParentCommand
        StateCommand parent;

        @Mixin
        StoredFlags flags;

        @Option(names = "--table", paramLabel = "NAME", description = "Only this table. Default: all.")
        @Nullable
        String table;

        @Override
        public Integer call() {
            try (Opener opener = parent.millrace.opener()) {
                Positions positions = flags.positions(opener);
                List<TableName> had = positions.reset(table);
                parent.millrace
                        .terminal
                        .out()
                        .println(
                                had.isEmpty()
                                        ? "No table had a position."
                                        : Terminal.printable(had.stream()
                                                .map(TableName::toString)
                                                .collect(joining(", ", "The next sync reads every row of ", "."))));
                if (table == null && positions.flow().bookmark().isPresent()) {
                    parent.millrace.terminal.say(
                            "Until then the source keeps its changes for the flow. If there will be none, run millrace teardown.");
                }
            }
            return Exit.DONE;
        }
    }
}
