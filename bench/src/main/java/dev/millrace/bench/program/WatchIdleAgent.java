package dev.millrace.bench.program;

import dev.millrace.bench.contest.Measurement;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/** Starts an agent, lets it settle, and reports the processor time that it takes in the next half minute. */
public final class WatchIdleAgent {
    private static final Duration PERIOD = Duration.ofSeconds(30);

    private WatchIdleAgent() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        Path log = Path.of(arguments[0] + ".log");
        ProcessBuilder builder = new ProcessBuilder("./millrace", "run", arguments[0])
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        builder.environment().put("JAVA_OPTS", "-Xmx256m");
        Process agent = builder.start();
        try {
            Thread.sleep(PERIOD.toMillis());
            Duration before = agent.info().totalCpuDuration().orElseThrow();
            Thread.sleep(PERIOD.toMillis());
            Duration used = agent.info().totalCpuDuration().orElseThrow().minus(before);
            if (Files.readString(log).matches("(?s).*(error|Trying again).*")) {
                throw new IllegalStateException("A task has failed: see " + log);
            }
            System.out.println(Measurement.OWN_TIME + used.toNanos());
            System.out.println(Measurement.NOTE + "processor time in " + PERIOD.toSeconds() + " s");
        } finally {
            agent.destroy();
            agent.waitFor();
        }
    }
}
