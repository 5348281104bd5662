package dev.millrace.bench.program;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A running {@code millrace console} or {@code millrace run}, and a client of it. */
final class Served implements AutoCloseable {
    private static final Duration TIME_TO_START = Duration.ofMinutes(2);
    private final String token = UUID.randomUUID().toString();
    private final HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final Path log;
    private final Process process;

    Served(String config, String... command) throws IOException {
        log = Path.of(config + ".log");
        ProcessBuilder builder = new ProcessBuilder(
                        Stream.concat(Stream.of("./millrace"), Stream.concat(Stream.of(command), Stream.of(config)))
                                .toList())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        builder.environment().put("MILLRACE_CONSOLE_TOKEN", token);
        process = builder.start();
    }

    /** Waits for a line of its output, and returns the line's first group. */
    String await(String pattern) throws IOException, InterruptedException {
        long end = System.nanoTime() + TIME_TO_START.toNanos();
        while (process.isAlive() && System.nanoTime() < end) {
            Matcher line = Pattern.compile(pattern).matcher(Files.readString(log));
            if (line.find()) {
                return line.group(1);
            }
            Thread.sleep(50);
        }
        throw new IllegalStateException("It has not started: see " + log);
    }

    String origin() throws IOException, InterruptedException {
        return await("(?:Sign in:|Serving) (http://[^/\\s]+)");
    }

    String get(String url) throws IOException, InterruptedException {
        HttpResponse<String> answer = client.send(
                HttpRequest.newBuilder(URI.create(url))
                        .header("Authorization", "Bearer " + token)
                        .build(),
                HttpResponse.BodyHandlers.ofString());
        if (answer.statusCode() != 200) {
            throw new IllegalStateException(url + ": " + answer.body());
        }
        return answer.body();
    }

    @Override
    public void close() {
        process.destroy();
        process.onExit().join();
    }
}
