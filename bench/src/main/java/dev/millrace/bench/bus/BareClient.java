package dev.millrace.bench.bus;

import java.io.IOException;
import java.net.URI;
import java.sql.SQLException;
import java.util.List;

/** A broker's own client, with messages as durable as Millrace's. */
interface BareClient extends AutoCloseable {
    static BareClient open(String endpoint) throws Exception {
        String[] parts = endpoint.split("#");
        return endpoint.startsWith("queue:")
                ? new BareSqlite(parts[0].substring("queue:".length()), parts[1])
                : endpoint.startsWith("kafka:")
                        ? new BareKafka(URI.create(parts[0]).getAuthority(), parts[1])
                        : new BareRabbit(parts[0], parts[1]);
    }

    /** Returns once all are confirmed. */
    void publish(List<byte[]> messages) throws Exception;

    /** Waits for exactly so many. */
    List<byte[]> take(int count) throws Exception;

    /** Acknowledges all that have been taken. */
    void acknowledge() throws Exception;

    @Override
    void close() throws IOException, SQLException;
}
