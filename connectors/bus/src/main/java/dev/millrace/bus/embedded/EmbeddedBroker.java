package dev.millrace.bus.embedded;

import dev.millrace.bus.broker.Broker;
import dev.millrace.bus.broker.Letter;
import java.time.Duration;
import java.util.List;

/** Queues as logs in a file. Each reader gets every message, and one is dropped when all known readers have long had it. */
record EmbeddedBroker(QueueFile file, String queue, Duration keep) implements Broker {
    @Override
    public void prepare() {
        file.create(queue);
    }

    @Override
    public void publish(List<Letter> letters) {
        long now = System.currentTimeMillis();
        file.transact(() -> file.with("INSERT INTO _millrace_letters VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", statement -> {
            for (Letter letter : letters) {
                statement.setString(1, letter.destination().isEmpty() ? queue : letter.destination());
                statement.setLong(2, now);
                statement.setString(3, letter.id());
                statement.setString(4, letter.delivery());
                statement.setString(5, letter.key());
                statement.setString(6, letter.name());
                statement.setBytes(7, letter.body());
                statement.addBatch();
            }
            return statement.executeBatch();
        }));
    }

    @Override
    public Reader read(String name, String flow, String position) {
        file.create(name);
        return new EmbeddedReader(file, name, flow, position, keep);
    }

    @Override
    public List<String> forget(String flow) {
        return file.execute("DELETE FROM _millrace_readers WHERE queue = ? AND reader = ?", queue, flow) == 0
                ? List.of()
                : List.of("the flow's hold on the queue " + queue);
    }

    /** No call waits for longer than a lock's time-out. */
    @Override
    public void cancel() {}

    @Override
    public void close() {
        file.close();
    }
}
