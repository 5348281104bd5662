package dev.millrace.bench.contest;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** One run's time from start to exit, and the peak resident memory of its largest process. */
record Measurement(double seconds, double mebibytes) {
    static Measurement of(Command command) throws IOException {
        Path kibibytes = Files.createTempFile("millrace-memory", null);
        try {
            long start = System.nanoTime();
            command.under("time", "--format=%M", "--output=" + kibibytes).run();
            double seconds = (System.nanoTime() - start) / 1e9;
            return new Measurement(
                    seconds, Long.parseLong(Files.readString(kibibytes).strip()) / 1024.0);
        } finally {
            Files.delete(kibibytes);
        }
    }
}
