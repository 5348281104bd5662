package dev.millrace.bench.job;

import dev.millrace.bench.bus.MoveMessages;
import dev.millrace.bench.contest.Command;
import dev.millrace.bench.contest.Contest;
import dev.millrace.bench.contest.Entrant;
import dev.millrace.bench.contest.Steps;
import dev.millrace.bench.data.Dataset;
import dev.millrace.bench.destination.PostgresDatabase;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.function.BiFunction;
import java.util.function.Supplier;

/**
 * An outbox to a queue, or a queue to a table. Each turn has a new queue, and is checked by the rows that come out of it.
 *
 * @param server an endpoint without its queue's name
 * @param share the part of the dataset's number of rows that it moves
 */
public record Messaging(
        String product, Supplier<String> server, boolean sends, int share, PostgresDatabase database, Path scratch)
        implements Job {
    static final String KEY = "MDEyMzQ1Njc4OWFiY2RlZjAxMjM0NTY3ODlhYmNkZWY=";

    private static final int BATCH = 10_000;
    private static final int LOOP_SHARE = 100;

    @Override
    public Contest contest(Dataset dataset) {
        long rows = Math.max(LOOP_SHARE, dataset.rows() / share);
        Path queue = scratch.resolve("queue.txt");
        Command send = on(
                queue,
                Millrace.sync(
                        database.url(),
                        "QUEUE",
                        "--query",
                        "select * from outbox order by id",
                        "--into",
                        "copy",
                        "--from",
                        "delete-query=delete from outbox where id = ?",
                        "--state",
                        "sqlite:" + scratch.resolve("state.db")));
        Command receive = on(queue, Millrace.sync("QUEUE", database.url()));
        return new Contest(
                String.format(
                        Locale.ROOT,
                        "%,d messages, %s",
                        rows,
                        sends ? "outbox to " + product : product + " to PostgreSQL"),
                List.of(
                        Millrace.entrant(sends ? send : receive, steps(queue, rows, send, receive, true)),
                        bare(
                                "loop",
                                "A loop that confirms and commits each row",
                                queue,
                                rows / LOOP_SHARE,
                                1,
                                true,
                                "10x"),
                        bare(
                                "batches",
                                "The bare client in batches, with PostgreSQL",
                                queue,
                                rows,
                                BATCH,
                                true,
                                "0.7x"),
                        bare("client", "The bare client in batches, alone", queue, rows, BATCH, false, "0.7x")));
    }

    private Entrant bare(
            String tool, String label, Path queue, long rows, int batch, boolean withDatabase, String goal) {
        BiFunction<Boolean, Boolean, Command> move = (sending, timed) -> {
            Command command = on(
                    queue,
                    Java.run(
                            MoveMessages.class,
                            sending ? "send" : "receive",
                            "QUEUE",
                            rows,
                            timed ? batch : BATCH,
                            timed && batch == 1 ? LOOP_SHARE : 1));
            return withDatabase ? command.with("DATABASE_JDBC", database.jdbcUrl()) : command;
        };
        return new Entrant(
                tool,
                label,
                move.apply(sends, true),
                steps(queue, rows, move.apply(true, false), move.apply(false, false), withDatabase),
                goal);
    }

    private Steps steps(Path queue, long rows, Command send, Command receive, boolean withDatabase) {
        return new Steps(
                () -> {
                    for (String name : List.of("bus.db", "bus.db-wal", "bus.db-shm", "state.db")) {
                        Files.deleteIfExists(scratch.resolve(name));
                    }
                    Files.writeString(queue, server.get() + "#q" + System.nanoTime());
                    database.recreate();
                    database.execute(List.of(
                            "create table outbox (id bigint primary key, account int, kind text, created timestamptz, payload text)",
                            "create table copy (like outbox)",
                            "insert into outbox select g, g % 1000, 'order.paid', clock_timestamp(), repeat(md5(g::text), 6) from generate_series(1, "
                                    + rows + ") g",
                            "create table expected as select count(*), sum(hashtext(outbox::text)) from outbox"));
                    if (!sends) {
                        send.run();
                    }
                    database.settle();
                },
                () -> {
                    if (sends) {
                        receive.run();
                    }
                    if (withDatabase) {
                        database.execute(
                                List.of(
                                        "do $$ begin assert not exists (table outbox) and not exists"
                                                + " (table expected except select count(*), sum(hashtext(copy::text)) from copy), 'the rows differ'; end $$"));
                    }
                });
    }

    /** A command in which the word QUEUE stands for what a file holds when it runs. */
    private Command on(Path queue, Command command) {
        return database.signIn(
                        command.under("bash", "-c", "queue=$(< \"$0\"); exec \"${@/#QUEUE/$queue}\"", queue.toString()))
                .with("MILLRACE_KEY", KEY);
    }
}
