package dev.millrace.bench.job;

import static java.util.stream.Collectors.joining;

import dev.millrace.bench.contest.Command;
import dev.millrace.bench.contest.Contest;
import dev.millrace.bench.contest.Steps;
import dev.millrace.bench.data.Dataset;
import dev.millrace.bench.destination.PostgresDatabase;
import dev.millrace.bench.program.WatchIdleAgent;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;

/** An agent with 200 flows that have nothing to do: outboxes in PostgreSQL to queues, and those queues to SQLite. */
public record IdleAgent(PostgresDatabase database, Path scratch) implements Job {
    private static final int PAIRS = 100;

    @Override
    public Contest contest(Dataset dataset) {
        Steps.Step prepare = () -> {
            database.recreate();
            database.execute(IntStream.range(0, PAIRS)
                    .mapToObj(index -> "create table outbox" + index + " as select 1 id")
                    .toList());
            Path folder = Files.createTempDirectory(scratch.toAbsolutePath(), "idle");
            Files.writeString(
                    scratch.resolve("idle.yaml"),
                    IntStream.range(0, PAIRS)
                            .mapToObj(index -> """
                      send%1$d: {source: '%2$s', target: 'queue:%3$s/bus.db#q%1$d', query: table outbox%1$d, from: {delete-query: 'delete from outbox%1$d where id = ?'}}
                      copy%1$d: {source: 'queue:%3$s/bus.db#q%1$d', target: 'sqlite:%3$s/copy.db'}
                    """.formatted(index, database.url(), folder))
                            .collect(joining("", "flows:\n", "")));
        };
        Steps.Step check = () -> database.execute(IntStream.range(0, PAIRS)
                .mapToObj(index -> "do $$ begin assert not exists (table outbox" + index + "); end $$")
                .toList());
        Command watch = database.signIn(Java.run(WatchIdleAgent.class, scratch.resolve("idle.yaml")))
                .with("MILLRACE_KEY", Messaging.KEY);
        return new Contest(
                2 * PAIRS + " idle flows in `-Xmx256m`", List.of(Millrace.entrant(watch, new Steps(prepare, check))));
    }
}
