package dev.millrace.app.cli;

import dev.millrace.agent.Agent;
import dev.millrace.agent.Task;
import dev.millrace.agent.TaskStatus;
import dev.millrace.agent.config.Configuration;
import dev.millrace.agent.config.JsonSchema;
import dev.millrace.app.terminal.Figures;
import dev.millrace.engine.feed.FeedSync;
import dev.millrace.sdk.error.Suggestions;
import dev.millrace.sdk.error.UsageException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

@Command(
        name = "run",
        description = "Run the tasks in a configuration, each on its schedule, until stopped.",
        customSynopsis = "millrace run [CONFIG] [FLAGS]",
        sortOptions = false,
        footer = {
            "%nExamples:",
            "  millrace run",
            "  millrace run agent.xml --once",
            "%nExit status with --once: 0 done, 1 a task failed, 2 wrong configuration, 3 done with rejected rows."
        })
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class RunCommand implements Callable<Integer> {
    private static final Duration TIME_TO_CUT = Duration.ofSeconds(5);

    @ParentCommand
    Millrace millrace;

    @Parameters(
            index = "0",
            paramLabel = "CONFIG",
            defaultValue = Configuration.USUAL_FILE,
            description = "A YAML or XML file. Default: ${DEFAULT-VALUE}.")
    Path file;

    @Option(names = "--once", description = "Run each task one time, and exit.")
    boolean once;

    @Option(names = "--task", paramLabel = "NAME", description = "Run only this task; repeat for more.")
    List<String> names = new ArrayList<>();

    @Option(names = "--check", description = "Check the file and compile its handlers, and run nothing.")
    boolean check;

    @Option(names = "--json-schema", description = "Print the JSON Schema of the YAML form, for editors.")
    boolean schema;

    @Override
    public Integer call() {
        if (schema) {
            Json.printIndented(JsonSchema.describe(), millrace.terminal.out());
            return Exit.DONE;
        }
        List<Task> tasks = chosen(millrace.configuration(file, true).tasks());
        if (check) {
            millrace.terminal.say(file + " has " + Figures.count(tasks.size(), "task") + " and no mistakes.");
            return Exit.DONE;
        }
        Duration patience = Collections.max(tasks.stream()
                        .map(task -> FeedSync.patience(task.flows().get(0)))
                        .toList())
                .plus(TIME_TO_CUT);
        try (AgentLog log = new AgentLog(millrace);
                Agent agent = new Agent(tasks, millrace.connectors, log);
                Interruption interruption = new Interruption(
                        agent::close,
                        patience,
                        () -> agent.status().stream()
                                .filter(task -> task.state() != TaskStatus.State.STOPPED)
                                .forEach(task -> millrace.terminal.say(
                                        task.name() + " did not stop in time. It will go on from its last commit.")))) {
            if (once) {
                List<TaskStatus> all = agent.runOnce();
                log.close();
                return all.stream().anyMatch(task -> task.failures() > 0)
                        ? Exit.FAILED
                        : all.stream().anyMatch(task -> task.totals().rejected() > 0) ? Exit.REJECTS : Exit.DONE;
            }
            millrace.terminal.say(
                    "Running " + Figures.count(tasks.size(), "task") + " from " + file + ". Stop with Ctrl-C.");
            agent.start().await();
            log.close();
            millrace.terminal.say("Stopped.");
            return Exit.DONE;
        }
    }

    private List<Task> chosen(List<Task> all) {
        List<String> known = all.stream().map(Task::name).toList();
        for (String name : names) {
            if (!known.contains(name)) {
                throw new UsageException(file + " has no task " + name + ". " + Suggestions.forUnknown(name, known));
            }
        }
        return all.stream()
                .filter(task -> names.isEmpty() || names.contains(task.name()))
                .toList();
    }
}
