package dev.millrace.bench.program;

import static java.util.stream.Collectors.joining;

import dev.millrace.bench.contest.Measurement;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.LongStream;

/** Times a program's work, and leaves its answer in a file. */
final class Stopwatch {
    private final long start = System.nanoTime();

    /** The answer is each column's count of values that are not NULL. */
    void finish(String file, long[] counts) throws IOException {
        stop();
        Files.writeString(
                Path.of(file), LongStream.of(counts).mapToObj(Long::toString).collect(joining(",")));
    }

    void stop() {
        System.out.println(Measurement.OWN_TIME + (System.nanoTime() - start));
    }
}
