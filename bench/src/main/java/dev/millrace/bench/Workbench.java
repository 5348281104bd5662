package dev.millrace.bench;

import dev.millrace.bench.data.Datasets;
import dev.millrace.bench.destination.MariadbDatabase;
import dev.millrace.bench.destination.PostgresDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;

/** The servers and folders that jobs share. */
record Workbench(PostgresDatabase postgres, MariadbDatabase mariadb, LogServers logs, Datasets datasets, Path scratch) {
    static Workbench open(LogServers logs) throws IOException {
        String server = Objects.requireNonNull(System.getenv("MILLRACE_TEST_POSTGRES"), "Start this with bench/run.");
        // Relative paths need no quoting in the peers' own command languages, wherever the checkout is.
        return new Workbench(
                PostgresDatabase.parse(server).sibling("target"),
                MariadbDatabase.parse(Objects.requireNonNull(System.getenv("MILLRACE_TEST_MARIADB")), "target"),
                logs,
                new Datasets(Path.of("bench/target/data")),
                Files.createDirectories(Path.of("bench/target/scratch")));
    }
}
