package dev.millrace.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.bench.contest.BenchmarkException;
import dev.millrace.bench.destination.MariadbDatabase;
import dev.millrace.bench.destination.PostgresDatabase;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Servers that keep a change log, each started when first needed. The other jobs' servers are spared that cost. */
final class LogServers implements AutoCloseable {
    private final List<Process> keepers = new ArrayList<>();
    private final Map<String, String> addresses = new HashMap<>();
    private @Nullable PostgresDatabase postgres;

    /** It takes the target's password, since a command has only one PGPASSWORD. */
    PostgresDatabase postgres(String database, PostgresDatabase target) {
        if (postgres == null) {
            PostgresDatabase started = PostgresDatabase.parse(start(
                    "postgres",
                    "wal_level=logical",
                    "shared_buffers=1GB",
                    "max_wal_size=16GB",
                    "checkpoint_timeout=1h",
                    "autovacuum=off"));
            try {
                started.execute(List.of("alter user current_user password '" + target.password() + "'"));
            } catch (SQLException failure) {
                throw new BenchmarkException(String.valueOf(failure.getMessage()));
            }
            postgres = new PostgresDatabase(started.address(), started.user(), target.password(), started.name());
        }
        return postgres.sibling(database);
    }

    MariadbDatabase mariadb(String database) {
        return MariadbDatabase.parse(
                start(
                        "mariadb",
                        "--log-bin=binlog",
                        "--binlog-format=ROW",
                        "--server-id=1",
                        "--sync-binlog=1",
                        "--innodb-buffer-pool-size=1G",
                        "--innodb-log-file-size=1G"),
                database);
    }

    @Override
    public void close() throws IOException {
        for (Process keeper : keepers) {
            keeper.getOutputStream().close();
            keeper.onExit().join();
        }
    }

    /** Starts a server unless it has, and returns its address. */
    String start(String... arguments) {
        return addresses.computeIfAbsent(arguments[0], name -> {
            try {
                Process keeper = new ProcessBuilder(Stream.concat(Stream.of("scripts/server"), Stream.of(arguments))
                                .toList())
                        .redirectError(ProcessBuilder.Redirect.INHERIT)
                        .start();
                keepers.add(keeper);
                return keeper.inputReader(UTF_8)
                        .lines()
                        .filter(line -> line.startsWith("ready "))
                        .findFirst()
                        .orElseThrow(() -> new BenchmarkException(name + " did not start"))
                        .substring("ready ".length());
            } catch (IOException failure) {
                throw new UncheckedIOException(failure);
            }
        });
    }
}
