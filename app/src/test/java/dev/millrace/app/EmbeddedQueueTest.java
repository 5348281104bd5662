package dev.millrace.app;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.testkit.scratch.ScratchDatabase;
import java.util.ArrayList;
import java.util.List;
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
}
