import io.debezium.embedded.Connect;
import io.debezium.engine.ChangeEvent;
import io.debezium.engine.DebeziumEngine;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.concurrent.CountDownLatch;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;

/**
 * Counts changes with Debezium's embedded engine, and neither serialises nor keeps them. Arguments: its properties, how
 * many changes to wait for, a file for the count of each operation, and whether to store the position before exiting.
 */
public final class ReadWithDebezium {
    private final Map<String, Long> operations = new TreeMap<>();
    private final CountDownLatch done = new CountDownLatch(1);
    private long left;

    private ReadWithDebezium(long changes) {
        left = changes;
    }

    public static void main(String[] arguments) throws IOException, InterruptedException {
        Properties properties = new Properties();
        try (Reader file = Files.newBufferedReader(Path.of(arguments[0]))) {
            properties.load(file);
        }
        properties.setProperty("database.password", System.getenv("SOURCE_PASSWORD"));
        ReadWithDebezium reader = new ReadWithDebezium(Long.parseLong(arguments[1]));
        DebeziumEngine<ChangeEvent<SourceRecord, SourceRecord>> engine = DebeziumEngine.create(Connect.class)
                .using(properties)
                .notifying(reader::take)
                .using((success, message, failure) -> {
                    if (reader.done.getCount() > 0) {
                        System.err.println(message + " " + failure);
                        Runtime.getRuntime().halt(1);
                    }
                })
                .build();
        new Thread(engine).start();
        reader.done.await();
        Files.writeString(Path.of(arguments[2]), reader.operations.toString());
        if (Boolean.parseBoolean(arguments[3])) {
            engine.close();
        }
        Runtime.getRuntime().halt(0);
    }

    private void take(
            List<ChangeEvent<SourceRecord, SourceRecord>> events,
            DebeziumEngine.RecordCommitter<ChangeEvent<SourceRecord, SourceRecord>> committer)
            throws InterruptedException {
        for (ChangeEvent<SourceRecord, SourceRecord> event : events) {
            if (event.value().value() instanceof Struct change
                    && change.schema().field("op") != null) {
                operations.merge(change.getString("op"), 1L, Long::sum);
                left--;
            }
        }
        if (!events.isEmpty()) {
            committer.markProcessed(events.get(events.size() - 1));
        }
        committer.markBatchFinished();
        if (left <= 0) {
            done.countDown();
        }
    }
}
