package dev.millrace.bench.bus;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.millrace.bench.contest.Measurement;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Moves rows from an outbox to a queue or from there to a table, unencrypted, and commits after each batch. The arguments
 * are send or receive, the queue, the rows, the rows in a batch, and by how much to multiply the time of the loop. Without
 * DATABASE_JDBC it leaves the database out.
 */
public final class MoveMessages {
    private static final byte[] SAMPLE =
            ("{\"id\":123456,\"account\":123,\"kind\":\"order.paid\",\"created\":\"2027-01-01T00:00:00.123456+00:00\",\"payload\":\""
                            + "x".repeat(192) + "\"}")
                    .getBytes(UTF_8);

    private MoveMessages() {}

    public static void main(String[] arguments) throws Exception {
        int batch = Integer.parseInt(arguments[3]);
        long factor = Long.parseLong(arguments[4]);
        String url = System.getenv("DATABASE_JDBC");
        try (BareClient client = BareClient.open(arguments[1]);
                Connection database = url == null ? null : DriverManager.getConnection(url)) {
            long start = System.nanoTime();
            for (long left = Long.parseLong(arguments[2]); left > 0; left -= batch) {
                if (arguments[0].equals("send")) {
                    send(database, client, (int) Math.min(left, batch));
                } else {
                    receive(client, database, (int) Math.min(left, batch));
                }
            }
            if (factor > 1) {
                System.out.println(Measurement.OWN_TIME + factor * (System.nanoTime() - start));
                System.out.println(Measurement.NOTE + factor + " times its time for 1/" + factor + " of the rows");
            }
        }
    }

    private static void send(@Nullable Connection database, BareClient client, int count) throws Exception {
        if (database == null) {
            client.publish(Collections.nCopies(count, SAMPLE));
            return;
        }
        try (PreparedStatement select = database.prepareStatement(
                        "select id, row_to_json(outbox)::text from outbox order by id limit " + count);
                PreparedStatement delete = database.prepareStatement("delete from outbox where id = any (?)")) {
            List<byte[]> messages = new ArrayList<>();
            LongStream.Builder ids = LongStream.builder();
            for (ResultSet row = select.executeQuery(); row.next(); ) {
                ids.add(row.getLong(1));
                messages.add(row.getBytes(2));
            }
            client.publish(messages);
            delete.setObject(1, ids.build().toArray());
            delete.execute();
        }
    }

    private static void receive(BareClient client, @Nullable Connection database, int count) throws Exception {
        List<byte[]> messages = client.take(count);
        if (database != null) {
            try (PreparedStatement insert = database.prepareStatement(
                    "insert into copy select * from json_populate_recordset(null::copy, ?::json)")) {
                insert.setString(
                        1,
                        messages.stream()
                                .map(message -> new String(message, UTF_8))
                                .collect(joining(",", "[", "]")));
                insert.execute();
            }
        }
        client.acknowledge();
    }
}
