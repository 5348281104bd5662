package dev.millrace.bench.contest;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A program with its arguments, and the variables that it gets besides ours. */
public record Command(List<String> words, Map<String, String> environment) {
    public static Command of(String... words) {
        return new Command(List.of(words), Map.of());
    }

    public Command with(String variable, String value) {
        Map<String, String> extended = new HashMap<>(environment);
        extended.put(variable, value);
        return new Command(words, extended);
    }

    /** This command, run by another such as {@code time}. */
    public Command under(String... wrapper) {
        return new Command(Stream.concat(Stream.of(wrapper), words.stream()).toList(), environment);
    }

    /** A pipeline from {@code producer} to this command, both in this command's environment. */
    public Command fedBy(Command producer) {
        return new Command(List.of("bash", "-o", "pipefail", "-c", producer.line() + " | " + line()), environment);
    }

    private String line() {
        return words.stream()
                .map(word -> "'" + word.replace("'", "'\\''") + "'")
                .collect(Collectors.joining(" "));
    }

    /** Runs to the end, and shows the output only on failure. Returns the output. */
    public String run() throws IOException {
        ProcessBuilder builder = new ProcessBuilder(words).redirectErrorStream(true);
        builder.environment().putAll(environment);
        Process process = builder.start();
        process.getOutputStream().close();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        int status = process.onExit().join().exitValue();
        if (status != 0) {
            throw new BenchmarkException("exit status " + status + " from " + String.join(" ", words) + "\n" + output);
        }
        return output;
    }
}
