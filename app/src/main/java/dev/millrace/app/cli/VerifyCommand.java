package dev.millrace.app.cli;

import dev.millrace.agent.config.Configuration;
import dev.millrace.app.show.Json;
import dev.millrace.app.terminal.ProgressBar;
import dev.millrace.engine.feed.Feeds;
import dev.millrace.engine.flow.Flow;
import dev.millrace.engine.flow.Pace;
import dev.millrace.engine.run.Report;
import dev.millrace.engine.verify.Method;
import dev.millrace.engine.verify.Verdict;
import dev.millrace.engine.verify.Verification;
import dev.millrace.sdk.error.UsageException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;
import picocli.CommandLine.Spec;

@Command(
        name = "verify",
        description = "Compare a target with its source, row by row. Give it the flags that the sync had.",
        customSynopsis = {
            "millrace verify SOURCE TARGET [FLAGS]",
            "       millrace verify CONFIG --name TASK [--repair] [--json]"
        },
        sortOptions = false,
        footer = {
            "%nWithout --mode, each table is judged by the mode in which this flow last wrote it.",
            "%nExamples:",
            "  millrace verify postgres://app@db/shop sqlite:shop.db",
            "  millrace verify orders.csv postgres://app@db/shop --key id --json",
            "  millrace verify postgres://app@db/shop postgres://app@replica/shop --table orders --repair",
            "%nExit status: 0 equal, 1 failed, 2 wrong usage, 4 different."
        })
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class VerifyCommand implements Callable<Integer> {
    @ParentCommand
    Millrace millrace;

    @Spec
    CommandSpec spec;

    @Mixin
    FlowFlags flags;

    @Option(
            names = "--repair",
            description = "Sync the rows that differ, and compare again. Without it nothing is written.")
    boolean repair;

    @Option(
            names = "--limit",
            paramLabel = "N",
            description = "The most rows to show for each table and kind of difference. Default: ${DEFAULT-VALUE}.")
    int limit = 10;

    @Option(
            names = "--server-hashes",
            paramLabel = "WHEN",
            description = "Have the servers hash the rows, instead of fetching them: auto (default), always or never.")
    Method.ServerHashes serverHashes = Method.ServerHashes.AUTO;

    @Option(names = "--json", description = "Print the result as one JSON object.")
    boolean json;

    @Override
    public Integer call() {
        if (flags.target != null || !Configuration.isOne(flags.source.endpoint)) {
            return verify(flags.flow(Pace.UNLIMITED, false));
        }
        spec.commandLine().getParseResult().matchedOptions().stream()
                .map(OptionSpec::longestName)
                .filter(flag -> !flag.matches("--(name|repair|limit|server-hashes|json|verbose)"))
                .findFirst()
                .ifPresent(flag -> {
                    throw new UsageException(
                            flag
                                    + " does not apply: the file says what the task is. To compare something else, name a source and a target.");
                });
        String task = Place.one(millrace, flags.source.endpoint, flags.targetFlags, flags.name)
                .flow();
        List<Flow> flows = millrace.configuration(Path.of(flags.source.endpoint), false).tasks().stream()
                .flatMap(each -> each.flows().stream())
                .filter(flow -> Objects.equals(flow.name(), task))
                .toList();
        flows.forEach(flow -> Feeds.requireContents(flow, millrace.connectors));
        // The lowest status but for success says most.
        return flows.stream()
                .mapToInt(flow -> verify(flow.refreshed()))
                .filter(status -> status != Exit.DONE)
                .min()
                .orElse(Exit.DONE);
    }

    private int verify(Flow flow) {
        long start = System.nanoTime();
        Verification verification =
                new Verification(flow, new Method(limit, serverHashes), millrace.connectors, millrace.terminal::say);
        try (Interruption interruption = new Interruption(verification::cancel, Duration.ofSeconds(20))) {
            List<Verdict> found;
            Report repaired;
            List<Verdict> now;
            try (ProgressBar bar = new ProgressBar(millrace.terminal, verification::progress)) {
                found = verification.compare();
                repaired = verification.repair(repair ? found : List.of());
                now = verification.compareAgain(found, repaired);
            }
            Audit audit = new Audit(found, repaired, now, Duration.ofNanos(System.nanoTime() - start));
            if (json) {
                Json.print(JsonAudit.of(audit), millrace.terminal.out());
            } else {
                TextAudit.print(audit, millrace.terminal.out());
            }
            millrace.terminal.out().flush();
            Summary.rejects(repaired, flow.target(), flow.state()).ifPresent(millrace.terminal::say);
            return explain(audit);
        }
    }

    /** Shows the failures, and returns the exit status. */
    private int explain(Audit audit) {
        int[] statuses = Stream.concat(audit.failures().stream(), audit.repair().failures().stream())
                .mapToInt(millrace::explain)
                .toArray();
        if (statuses.length == 0) {
            return audit.now().stream().allMatch(Verdict::isEqual) ? Exit.DONE : Exit.DIFFERENT;
        }
        return audit.repaired().isEmpty() ? IntStream.of(statuses).min().orElseThrow() : Exit.FAILED;
    }
}
