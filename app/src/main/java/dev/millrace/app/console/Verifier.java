package dev.millrace.app.console;

import static java.util.stream.Collectors.joining;

import dev.millrace.agent.Task;
import dev.millrace.app.monitor.Event;
import dev.millrace.app.terminal.Figures;
import dev.millrace.engine.feed.Feeds;
import dev.millrace.engine.run.Progress;
import dev.millrace.engine.verify.Method;
import dev.millrace.engine.verify.Verdict;
import dev.millrace.engine.verify.Verification;
import io.javalin.http.ConflictResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Compares tasks' ends in the background, and puts what it finds in their history. */
final class Verifier implements AutoCloseable {
    private static final int EXAMPLES = 3;

    private final Workspace workspace;
    private final Map<String, Verification> running = new ConcurrentHashMap<>();

    Verifier(Workspace workspace) {
        this.workspace = workspace;
    }

    void start(Task task) {
        Feeds.requireContents(task.flows().get(0), workspace.connectors());
        List<Verification> all = task.flows().stream()
                .map(flow -> new Verification(
                        flow.refreshed(),
                        new Method(EXAMPLES, Method.ServerHashes.AUTO),
                        workspace.connectors(),
                        notice -> {}))
                .toList();
        if (running.putIfAbsent(task.name(), all.get(0)) != null) {
            throw new ConflictResponse(task.name() + " is being verified already.");
        }
        new Thread(() -> verify(task, all), "millrace-verify").start();
    }

    Optional<Progress> progress(Task task) {
        return Optional.ofNullable(running.get(task.name())).map(Verification::progress);
    }

    @Override
    public void close() {
        running.values().forEach(Verification::cancel);
    }

    private void verify(Task task, List<Verification> all) {
        try {
            List<Verdict> verdicts = new ArrayList<>();
            for (Verification each : all) {
                running.put(task.name(), each);
                verdicts.addAll(each.compare());
            }
            List<String> flaws = verdicts.stream()
                    .filter(verdict -> !verdict.isEqual())
                    .map(Verifier::describe)
                    .toList();
            long rows = verdicts.stream()
                    .mapToLong(verdict -> verdict instanceof Verdict.Compared table
                            ? table.rows().source()
                            : 0)
                    .sum();
            workspace
                    .monitor()
                    .add(
                            task,
                            flaws.isEmpty()
                                    ? Event.Kind.EQUAL
                                    : verdicts.stream()
                                                    .allMatch(verdict ->
                                                            verdict.isEqual() || verdict instanceof Verdict.Failed)
                                            ? Event.Kind.FAILED
                                            : Event.Kind.DIFFERENT,
                            flaws.isEmpty()
                                    ? "The target equals the source in " + Figures.count(verdicts.size(), "table")
                                            + ", with " + Figures.count(rows, "row") + "."
                                    : String.join("\n", flaws));
        } catch (RuntimeException failure) {
            workspace
                    .monitor()
                    .add(
                            task,
                            Event.Kind.FAILED,
                            "The verification did not finish. " + Objects.toString(failure.getMessage(), ""));
        } finally {
            running.remove(task.name());
        }
    }

    private static String describe(Verdict verdict) {
        if (!(verdict instanceof Verdict.Compared table)) {
            return verdict.name() + " was not compared: "
                    + ((Verdict.Failed) verdict).failure().getMessage();
        }
        return table.name() + ": "
                + (!table.exists()
                        ? "the target lacks it"
                        : Stream.concat(
                                        table.missingColumns().stream().map(column -> "no column " + column),
                                        table.rows().flaws().entrySet().stream()
                                                .map(flaw -> Figures.count(flaw.getValue()) + " " + flaw.getKey()))
                                .collect(joining(", ")))
                + table.rows().examples().stream()
                        .map(example -> "\n  " + example.flaw() + " " + example.row())
                        .collect(joining());
    }
}
