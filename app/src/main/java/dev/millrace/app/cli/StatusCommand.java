package dev.millrace.app.cli;

import dev.millrace.app.terminal.Figures;
import dev.millrace.app.terminal.Terminal;
import dev.millrace.app.terminal.TextTable;
import dev.millrace.engine.open.Opener;
import dev.millrace.sdk.state.Published;
import dev.millrace.sdk.state.TableState;
import java.io.PrintWriter;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

@Command(
        name = "status",
        description = "Show each flow that writes to a target: its last run, position and rejects.",
        customSynopsis = "millrace status TARGET [FLAGS]",
        footer = {"%nExample:", "  millrace status sqlite:shop.db"})
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class StatusCommand implements Callable<Integer> {
    @ParentCommand
    Millrace millrace;

    @Parameters(paramLabel = "TARGET", description = "A target that was synced to.")
    String target;

    @Mixin
    TargetFlags flags;

    @Override
    public Integer call() {
        try (Opener opener = millrace.opener()) {
            Map<String, List<TableState>> flows = flags.tables(opener, target).states().stream()
                    .collect(Collectors.groupingBy(TableState::flow, LinkedHashMap::new, Collectors.toList()));
            flows.forEach(this::show);
        }
        return Exit.DONE;
    }

    private void show(String flow, List<TableState> tables) {
        PrintWriter out = millrace.terminal.out();
        out.println("Flow " + Terminal.printable(flow));
        TextTable text = new TextTable(List.of(
                "table",
                "state",
                "mode",
                "last published",
                "age",
                "read",
                "written",
                "deleted",
                "rejects",
                "position"));
        for (TableState table : tables) {
            Published last = table.published();
            List<Object> row = new ArrayList<>(List.of(
                    table.table(),
                    table.loading() ? "unfinished load" : last == null ? "never published" : "published"));
            if (last != null) {
                Duration age = Duration.between(last.time(), Instant.now());
                row.addAll(List.of(
                        last.mode(),
                        last.time().truncatedTo(ChronoUnit.SECONDS),
                        Figures.span(age.isNegative() ? Duration.ZERO : age),
                        last.counts().read(),
                        last.counts().written(),
                        last.counts().deleted(),
                        table.rejects(),
                        last.position().isEmpty() ? "snapshot" : last.position()));
            }
            text.add(row);
        }
        text.print(out);
        out.println();
    }
}
