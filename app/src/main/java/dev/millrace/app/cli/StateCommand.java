package dev.millrace.app.cli;

import static java.util.stream.Collectors.joining;

import dev.millrace.app.show.Json;
import dev.millrace.app.show.Shell;
import dev.millrace.app.terminal.Terminal;
import dev.millrace.app.terminal.TextTable;
import dev.millrace.engine.admin.Adoption;
import dev.millrace.engine.admin.FeedState;
import dev.millrace.engine.admin.Positions;
import dev.millrace.engine.admin.Standing;
import dev.millrace.engine.admin.StoredFlow;
import dev.millrace.engine.flow.Pace;
import dev.millrace.engine.flow.Side;
import dev.millrace.engine.open.Opener;
import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.error.UsageException;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.target.Target;
import java.io.PrintWriter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

@Command(
        name = "state",
        description = "See and change flows' positions and kept values. A change of position stops a run of the flow.",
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

    /** A command about a position or a kept value. */
    abstract static class OnOneEntry implements Callable<Integer> {
        @ParentCommand
        StateCommand parent;

        @Mixin
        StoredFlags flags;

        @Option(names = "--table", paramLabel = "NAME", description = "Only this table's position.")
        @Nullable
        String table;

        @Option(
                names = "--value",
                paramLabel = "NAME",
                description = "One of a task's kept values, such as %%LastKey, instead of a position.")
        @Nullable
        String value;
    }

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
            Map<StoredFlow, Map<String, String>> flows = new LinkedHashMap<>();
            for (Place place : flags.places(parent.millrace)) {
                try (Opener opener = parent.millrace.opener()) {
                    Target target = place.open(opener);
                    place.flows(target).forEach(flow -> flows.put(flow, new FeedState(target, flow.name()).values()));
                }
            }
            if (json) {
                Json.print(
                        Json.object(
                                "flows",
                                flows.entrySet().stream()
                                        .map(flow -> StateText.json(
                                                flow.getKey(), flow.getValue(), parent.millrace.terminal))
                                        .toList()),
                        out);
            } else {
                flows.forEach((flow, values) -> StateText.print(flow, values, parent.millrace.terminal, out));
            }
            return Exit.DONE;
        }
    }

    @Command(
            name = "get",
            description = "Print one position, as set takes it.",
            customSynopsis = "millrace state get TARGET [FLAGS]")
    static final class Get extends OnOneEntry {

        @Override
        public Integer call() {
            String name = value;
            try (Opener opener = parent.millrace.opener()) {
                parent.millrace
                        .terminal
                        .out()
                        .println(Terminal.printable(
                                name == null
                                        ? flags.positions(parent.millrace, opener)
                                                .get(table)
                                        : flags.place(parent.millrace)
                                                .feed(opener)
                                                .get(name)
                                                .orElseThrow(() -> new MillraceException(
                                                        "The value " + name + " has not been set."))));
            }
            return Exit.DONE;
        }
    }

    @Command(
            name = "set",
            description = "Move a position. Changes that it passes over are not delivered.",
            customSynopsis = "millrace state set TARGET POSITION [FLAGS]",
            footer = {"%nExample:", "  millrace state set sqlite:shop.db '2026-05-31 18:00:00' --table orders"})
    static final class Move extends OnOneEntry {

        @Parameters(
                index = "1",
                paramLabel = "POSITION",
                description = "As get prints it, or a cursor's plain number or time.")
        String position;

        @Mixin
        NamedSourceFlags source;

        @Override
        public Integer call() {
            try (Opener opener = parent.millrace.opener()) {
                if (value != null) {
                    flags.place(parent.millrace).feed(opener).set(value, position);
                    parent.millrace.terminal.say(value + " is set.");
                    return Exit.DONE;
                }
                Positions positions = flags.positions(parent.millrace, opener);
                String stored = positions.set(table, position, moved -> {
                    Side side = source.side()
                            .or(() -> Optional.ofNullable(
                                    flags.place(parent.millrace).source()))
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
            customSynopsis = {
                "millrace state init SOURCE TARGET [FLAGS]",
                "       millrace state init CONFIG|TARGET VALUE --value NAME [FLAGS]"
            },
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

        @Option(
                names = "--value",
                paramLabel = "NAME",
                description = "Instead, give one of a task's kept values its first value, and print any that it had.")
        @Nullable
        String value;

        @Override
        public Integer call() {
            Millrace millrace = parent.millrace;
            if (value != null) {
                try (Opener opener = millrace.opener()) {
                    // The two arguments are the target and the value here.
                    Optional<String> old = Place.one(millrace, flags.source.endpoint, flags.targetFlags, flags.name)
                            .feed(opener)
                            .init(value, flags.target());
                    old.map(Terminal::printable).ifPresent(millrace.terminal.out()::println);
                    millrace.terminal.say(value + (old.isEmpty() ? " is set." : " had a value, which it keeps."));
                }
                return Exit.DONE;
            }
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
    static final class Reset extends OnOneEntry {

        @Override
        public Integer call() {
            try (Opener opener = parent.millrace.opener()) {
                FeedState feed = flags.place(parent.millrace).feed(opener);
                if (value != null) {
                    feed.unset(value);
                    parent.millrace.terminal.say(value + " has no value now.");
                    return Exit.DONE;
                }
                if (feed.exists() && table != null) {
                    throw new UsageException(
                            "--table does not apply: this flow has one place for all its tables. Leave it out to have everything delivered again.");
                }
                if (feed.exists()) {
                    feed.forgetPlace();
                    parent.millrace.terminal.out().println("The next run delivers all that the source still has.");
                    return Exit.DONE;
                }
                Positions positions = flags.positions(parent.millrace, opener);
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
