package dev.millrace.bus.embedded;

import dev.millrace.bus.broker.Broker;
import dev.millrace.bus.broker.Letter;
import dev.millrace.sdk.internal.Lists;
import java.time.Duration;
import java.util.Collections;
import java.util.List;

/** Queues as logs in a file. Each reader gets every message, and one is dropped when all known readers have long had it. */
record EmbeddedBroker(QueueFile file, String queue, Duration keep) implements Broker {
    // Each statement also updates the counter of seq.
    private static final int LETTERS_PER_STATEMENT = 50;

    @Override
    public void prepare() {
        file.create(queue);
    }

    @Override
    public void publish(List<Letter> letters) {
        int together = letters.size() - letters.size() % LETTERS_PER_STATEMENT;
        file.transact(() -> {
            insert(letters.subList(0, together), LETTERS_PER_STATEMENT);
            insert(letters.subList(together, letters.size()), 1);
        });
    }

    private void insert(List<Letter> letters, int perStatement) {
        if (letters.isEmpty()) {
            return;
        }
        String values = "(NULL, ?, " + System.currentTimeMillis() + ", ?, ?, ?, ?, ?)";
        file.with(
                "INSERT INTO _millrace_letters VALUES " + String.join(", ", Collections.nCopies(perStatement, values)),
                statement -> {
                    for (List<Letter> page : Lists.pages(letters, perStatement)) {
                        int place = 0;
                        for (Letter letter : page) {
                            statement.setString(++place, letter.destination().isEmpty() ? queue : letter.destination());
                            statement.setString(++place, letter.id());
                            statement.setString(++place, letter.delivery());
                            statement.setString(++place, letter.key());
                            statement.setString(++place, letter.name());
                            statement.setBytes(++place, letter.body());
                        }
                        statement.executeUpdate();
                    }
                    return letters;
                });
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
