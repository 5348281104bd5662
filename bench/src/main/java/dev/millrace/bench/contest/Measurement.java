package dev.millrace.bench.contest;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** One run's time from start to exit, and the peak resident memory of its largest process. */
public record Measurement(double seconds, double mebibytes, String note) {
    /** What a program that times its own work prints before the nanoseconds. They count instead. */
    public static final String OWN_TIME = "nanoseconds: ";

    /** What a program prints before figures that one time cannot give. */
    public static final String NOTE = "note: ";

    static Measurement of(Command command) throws IOException {
        Path kibibytes = Files.createTempFile("millrace-memory", null);
        try {
            long start = System.nanoTime();
            String output = command.under("time", "--format=%M", "--output=" + kibibytes)
                    .run();
            long whole = System.nanoTime() - start;
            double seconds = output.lines()
                            .filter(line -> line.startsWith(OWN_TIME))
                            .mapToLong(line -> Long.parseLong(line.substring(OWN_TIME.length())))
                            .findFirst()
                            .orElse(whole)
                    / 1e9;
            return new Measurement(
                    seconds,
                    Long.parseLong(Files.readString(kibibytes).strip()) / 1024.0,
                    output.lines()
                            .filter(line -> line.startsWith(NOTE))
                            .map(line -> line.substring(NOTE.length()))
                            .findFirst()
                            .orElse(""));
        } finally {
            Files.delete(kibibytes);
        }
    }
}
