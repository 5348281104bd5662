package dev.millrace.sql.postgres.copy;

import dev.millrace.sdk.batch.Batch;
import dev.millrace.sdk.batch.ByteSink;
import dev.millrace.sdk.batch.EncodedRows;
import dev.millrace.sdk.source.Emitter;
import dev.millrace.sql.jdbc.Session;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyOut;

/** Streams a query's rows with binary COPY. The server sends each row as a message of its own. */
public final class CopyReader {
    private static final int CHUNK_BYTES = 256 << 10;

    private final Session session;
    private final String query;

    private interface RowConsumer {
        void accept(byte[] message, int from);
    }

    /** Picks rows by their bytes, which run from {@code from} to the end of the message. */
    public interface RowFilter {
        RowFilter ALL = (message, from) -> true;

        boolean keeps(byte[] message, int from);
    }

    public CopyReader(Session session, String query) {
        this.session = session;
        this.query = query;
    }

    /** Emits the rows as they came. */
    public void passThrough(Emitter emitter) {
        var chunk = new RowConsumer() {
            ByteSink bytes = new ByteSink(CHUNK_BYTES);
            int rows;

            @Override
            public void accept(byte[] message, int from) {
                if (rows > 0 && bytes.size() + message.length > CHUNK_BYTES) {
                    emitter.emit(new EncodedRows(bytes, rows));
                    bytes = new ByteSink(CHUNK_BYTES);
                    rows = 0;
                }
                bytes.put(message, from, message.length);
                rows++;
            }
        };
        read(chunk);
        if (chunk.rows > 0) {
            emitter.emit(new EncodedRows(chunk.bytes, chunk.rows));
        }
    }

    /** Emits some of the rows as batches. */
    public void decode(BinaryDecoder decoder, RowFilter filter, Emitter emitter) {
        var filling = new RowConsumer() {
            Batch batch = decoder.newBatch();

            @Override
            public void accept(byte[] message, int from) {
                if (!filter.keeps(message, from)) {
                    return;
                }
                decoder.decode(message, from, batch);
                if (batch.isFull()) {
                    Batch full = batch;
                    batch = full.next();
                    emitter.emit(full);
                }
            }
        };
        read(filling);
        if (filling.batch.size() > 0) {
            emitter.emit(filling.batch);
        }
    }

    private void read(RowConsumer consumer) {
        session.call(connection -> {
            boolean complete = false;
            try {
                CopyOut copy = connection
                        .unwrap(PGConnection.class)
                        .getCopyAPI()
                        .copyOut("COPY (" + query + ") TO STDOUT (FORMAT binary)");
                // The header comes in one message with whatever follows it.
                int from = Wire.HEADER.length;
                for (byte[] message = copy.readFromCopy(); message != null; message = copy.readFromCopy(), from = 0) {
                    if ((short) Wire.SHORT.get(message, from) >= 0) {
                        consumer.accept(message, from);
                    }
                }
                complete = true;
                return copy;
            } finally {
                if (!complete) {
                    session.discard();
                }
            }
        });
    }
}
