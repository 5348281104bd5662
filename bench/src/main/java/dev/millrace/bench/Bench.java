package dev.millrace.bench;

import dev.millrace.bench.contest.BenchmarkException;
import dev.millrace.bench.contest.Report;
import dev.millrace.bench.data.Dataset;
import dev.millrace.bench.data.Shape;
import dev.millrace.bench.job.Job;
import dev.millrace.bench.job.Millrace;
import dev.millrace.bench.job.Scale;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command line behind {@code bench/run}, which starts it at the root of the checkout with a server up. */
@Command(
        name = "bench/run",
        description = "Times Millrace against its peers, and checks every result.",
        sortOptions = false)
public final class Bench implements Callable<Integer> {
    @Parameters(paramLabel = "JOB", description = "Any of ${COMPLETION-CANDIDATES}. Default: all.")
    private List<JobName> names = List.of(JobName.values());

    @Option(names = "--scale", description = "Set Millrace against itself on ten times the rows, with -Xmx256m.")
    private boolean scale;

    @Option(
            names = "--rows",
            paramLabel = "N",
            description = "Rows of the mixed shape; the others get as many cells. Default: ${DEFAULT-VALUE}.")
    private long rows = 2_000_000;

    @Option(names = "--runs", paramLabel = "N", description = "Timed runs of each tool. Default: ${DEFAULT-VALUE}.")
    private int runs = 3;

    @Option(
            names = "--shape",
            paramLabel = "SHAPE",
            split = ",",
            description = "Any of mixed (the default), narrow and wide.")
    private List<Shape> shapes = List.of(Shape.MIXED);

    @Option(
            names = "--tool",
            paramLabel = "TOOL",
            split = ",",
            description = "Only these programs, such as millrace,psql.")
    private List<String> tools = List.of();

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Shows this help.")
    boolean help;

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new Bench())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(arguments));
    }

    @Override
    public Integer call() throws IOException, SQLException {
        if (rows < 1 || runs < 1) {
            System.err.println("--rows and --runs must be at least 1.");
            return CommandLine.ExitCode.USAGE;
        }
        try (LogServers logs = new LogServers()) {
            run(logs);
            return CommandLine.ExitCode.OK;
        } catch (BenchmarkException failure) {
            System.err.println("Failed: " + failure.getMessage());
            return CommandLine.ExitCode.SOFTWARE;
        }
    }

    private void run(LogServers logs) throws IOException, SQLException {
        Workbench workbench = Workbench.open(logs);
        Millrace.build();
        List<Job> jobs = names.stream()
                .flatMap(name -> name.jobs(workbench).stream())
                .map(job -> scale ? new Scale(job, workbench.datasets()) : job)
                .toList();
        for (Shape shape : shapes) {
            compare(jobs, workbench.datasets().get(shape, shape.rows(rows)));
        }
    }

    /** Holds the table back so that progress lines do not break it up, but prints it even if a later job fails. */
    private void compare(List<Job> jobs, Dataset dataset) throws IOException, SQLException {
        StringBuilder table = new StringBuilder();
        try {
            for (Job job : jobs) {
                table.append(job.contest(dataset)
                        .run(runs, entrant -> chosen(entrant.tool()))
                        .rows());
            }
        } finally {
            if (!table.isEmpty()) {
                System.out.printf(
                        Locale.ROOT,
                        "%n%s; runs of each tool: %d%n%n%s%s",
                        dataset.description(),
                        runs,
                        Report.HEADER,
                        table);
            }
        }
        if (table.isEmpty()) {
            throw new BenchmarkException("none of " + tools + " takes part in " + names);
        }
    }

    private boolean chosen(String tool) {
        return tools.isEmpty() || tools.contains(tool);
    }
}
