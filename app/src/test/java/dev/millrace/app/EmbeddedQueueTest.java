package dev.millrace.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.millrace.testkit.scratch.ScratchDatabase;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class EmbeddedQueueTest extends BrokerTest {
    @Override
    String newQueue() {
        return embedded();
    }

    @Override
    void crash() {}

    @Test
    void processesShareAQueue() throws Exception {
        ScratchDatabase target = database(Engine.SQLITE);
        List<Child> senders = new ArrayList<>();
        for (String name : List.of("a", "b")) {
            senders.add(Child.start(
                    folder,
                    "sync",
                    file(name + ".csv", "id", 20_000, Integer::toString),
                    embedded(),
                    "--to",
                    "key=" + KEY));
        }
        while (senders.stream().anyMatch(sender -> sender.process().isAlive())) {
            receive(embedded(), target).exits(0);
        }
        for (Child sender : senders) {
            sender.finish().exits(0);
        }

        receive(embedded(), target).exits(0);
        assertThat(target.row("SELECT count(*), sum(id) FROM (SELECT id FROM a UNION ALL SELECT id FROM b)"))
                .isEqualTo("40000|400020000");
    }

    /** It fills enough chunks of the spool for what is remembered of its rows to be shelved first. */
    @Test
    void aLargeSendThatFailsHalfWayRemembersEveryRowOnceItIsDone() {
        ScratchDatabase source = ScratchDatabase.postgres()
                .execute(
                        "CREATE TABLE t (id int PRIMARY KEY, body text); INSERT INTO t SELECT g, repeat('x', 2000) FROM generate_series(1, 18000) g");
        send(file("first.csv", "id", "1"), embedded()).exits(0);
        queueFile()
                .execute(
                        "CREATE TRIGGER full BEFORE INSERT ON _millrace_letters WHEN new.seq < 0 AND (SELECT max(seq) FROM _millrace_letters) > 12000 BEGIN SELECT raise(FAIL, 'full'); END");
        send(source, embedded()).exits(1).says("full");
        queueFile().execute("DROP TRIGGER full");

        source.execute("UPDATE t SET body = 'y' WHERE id % 9000 = 1; DELETE FROM t WHERE id = 18000");
        send(source, embedded()).counts(17_999, 2, 1, 17_997, 0);
        assertThat(queueFile().row("SELECT count(*) FROM _millrace_letters")).isEqualTo("18004");
    }

    @Test
    void aReaderThatDoesNotFollowEndsThoughMessagesKeepComing() throws Exception {
        String add =
                "WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 60) INSERT INTO _millrace_letters (queue, sent_at, body) SELECT 'events', 1, CAST('{\"n\":1}' AS BLOB) FROM n";
        ScratchDatabase target = database(Engine.SQLITE);
        Object[] read = {embedded(), target, "--from", "format=json", "--mode", "append", "--max-rate", "50"};
        sync(read).exits(0);
        queueFile().execute(add);
        CompletableFuture<Result> reading = CompletableFuture.supplyAsync(() -> sync(read));
        await().atMost(Duration.ofSeconds(30))
                .pollInterval(Duration.ofMillis(500))
                .until(() -> {
                    queueFile().execute(add);
                    return reading.isDone();
                });
        assertThat(reading.get().exits(0).total("written")).isGreaterThanOrEqualTo(60);
    }
}
