package dev.millrace.app.cli;

import dev.millrace.app.terminal.ProgressBar;
import dev.millrace.engine.feed.FeedSync;
import dev.millrace.engine.feed.Feeds;
import dev.millrace.engine.flow.Cluster;
import dev.millrace.engine.flow.Flow;
import dev.millrace.engine.flow.Meter;
import dev.millrace.engine.flow.Pace;
import dev.millrace.engine.run.Following;
import dev.millrace.engine.run.Replication;
import dev.millrace.engine.run.Report;
import dev.millrace.engine.start.Replications;
import dev.millrace.sdk.error.UsageException;
import dev.millrace.sdk.internal.Spans;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

@Command(
        name = "sync",
        description = "Make a target match a source.",
        customSynopsis = "millrace sync SOURCE TARGET [FLAGS]",
        sortOptions = false,
        footer = {
            "%nExamples:",
            "  millrace sync orders.csv sqlite:shop.db",
            "  millrace sync postgres://app@db/shop sqlite:shop.db --table 'order*' --exclude-columns card",
            "  millrace sync feb.csv postgres://app@db/shop --into orders --mode merge --key id",
            "  millrace sync postgres://app@db/shop postgres://app@replica/shop --changes log --follow",
            "  millrace sync mysql://app@db/shop sqlite:shop.db --table orders --cursor updated_at",
            "  millrace sync postgres://app@db/shop export/ --to format=parquet",
            "  millrace sync 'drop/*.jsonl.gz' sqlite:shop.db --into events --mode append --follow",
            "  millrace sync access.log sqlite:logs.db --from parser=examples/LogParser.java",
            "%nExit status: 0 done, 1 failed, 2 wrong usage, 3 done with rejected rows."
        })
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class SyncCommand implements Callable<Integer> {

    @ParentCommand
    Millrace millrace;

    @Mixin
    FlowFlags flags;

    @Option(names = "--full-refresh", description = "Set the flow's position aside, and read every row again.")
    boolean fullRefresh;

    @Option(names = "--follow", description = "Keep running, and bring changes or new files as they come.")
    boolean follow;

    @Option(
            names = "--interval",
            paramLabel = "TIME",
            description = "How often --follow looks, such as 500ms or 5m. Default: 1s, or 5s for a poller.")
    @Nullable
    String interval;

    @Option(names = "--max-rate", paramLabel = "ROWS", description = "The most rows to read in a second.")
    long maxRate = Pace.UNLIMITED;

    @Option(
            names = "--cluster",
            paramLabel = "HOST:PORT",
            description = "Run on a Flink cluster, in --threads slots. local starts one here.")
    @Nullable
    String cluster;

    @Option(names = "--detach", description = "With --cluster and --follow: leave it running there, and print its job.")
    boolean detach;

    @Option(names = "--dry-run", description = "Print the plan, the DDL and any problems, and change nothing.")
    boolean dryRun;

    @Option(names = "--json", description = "Print the result as one JSON object.")
    boolean json;

    @Override
    public Integer call() {
        if (detach && (cluster == null || !follow)) {
            throw new UsageException("--detach applies only with --cluster and --follow.");
        }
        AtomicReference<@Nullable String> job = new AtomicReference<>();
        Flow flow = placed(flags.flow(maxRate, fullRefresh), job::set);
        Conclusion conclusion = new Conclusion(millrace, flow.target(), flow.state(), json, job::get);
        if (!json && !flow.target().endpoint().isStandardStream()) {
            millrace.terminal.shareOut();
        }
        if (follow && !dryRun) {
            return follow(flow, conclusion);
        }
        if (interval != null && !follow) {
            throw new UsageException("--interval applies only with --follow.");
        }
        Replication sync = Replications.once(flow, millrace.connectors, millrace.terminal::say);
        if (dryRun) {
            return conclusion.of(sync.foresee());
        }
        try (Interruption interruption =
                new Interruption(sync::cancel, FeedSync.patience(flow).plus(Interruption.TIME_TO_CUT))) {
            Report report;
            try (ProgressBar bar = new ProgressBar(millrace.terminal, sync::progress)) {
                report = sync.run();
            }
            return conclusion.of(report);
        }
    }

    private Flow placed(Flow flow, Consumer<String> jobs) {
        return cluster == null
                ? flow
                : flow.with(flow.pace()
                        .on(new Cluster(cluster, Objects.requireNonNullElse(flags.threads, 0), detach))
                        .with(new Meter() {
                            @Override
                            public void submitted(String job) {
                                jobs.accept(job);
                            }
                        }));
    }

    private int follow(Flow flow, Conclusion conclusion) {
        boolean streams = flow.upkeep().isIncremental() || Feeds.isFeed(flow, millrace.connectors);
        Following following = Replications.following(
                flow,
                millrace.connectors,
                millrace.terminal::say,
                Spans.parse(
                        "--interval",
                        Objects.requireNonNullElse(interval, Feeds.isPoller(flow, millrace.connectors) ? "5s" : "1s")));
        try (Interruption interruption =
                new Interruption(following::cancel, FeedSync.patience(flow).plus(Interruption.TIME_TO_CUT))) {
            if (detach) {
                following.run(conclusion.listener());
                return conclusion.ofDetached();
            }
            millrace.terminal.say("Following " + flow.source()
                    + (flow.rules().mode() == null
                                    && !streams
                                    && flow.source().endpoint().scheme().isEmpty()
                            ? " as a mirror, so rows go when their files do. To only add rows, use --mode append."
                            : ". Stop with Ctrl-C."));
            if (streams) {
                try (FollowLog log = new FollowLog(conclusion)) {
                    following.run(log);
                }
                return Exit.DONE;
            }
            following.run(conclusion.listener());
        }
        return Exit.DONE;
    }
}
