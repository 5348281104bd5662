package dev.millrace.sql.sqlite;

import dev.millrace.sdk.batch.Batch;
import dev.millrace.sdk.batch.EncodedRows;
import dev.millrace.sdk.batch.Rows;
import dev.millrace.sql.jdbc.Session;
import dev.millrace.sql.sqlite.image.Image;
import dev.millrace.sql.sqlite.image.Records;
import dev.millrace.sql.target.Bulk;
import java.util.List;
import org.sqlite.SQLiteConnection;

/**
 * Fills a stage from databases that are built in memory, so that values do not cross into native code one by one. SQLite
 * decodes each row and stores it in the ordinary way, and so the target never depends on this encoding. An attached
 * database stays locked until its transaction ends, which is why rows go in only at a commit, and why a direct load
 * cannot use this.
 */
final class ImageBulk implements Bulk {
    private static final String SCHEMA = "millrace_image";

    private final List<Storage> columns;
    private final String insert;

    ImageBulk(String insertInto, List<Storage> columns) {
        this.columns = columns;
        insert = insertInto + " SELECT * FROM " + SCHEMA + ".rows";
    }

    @Override
    public Rows encode(Batch batch) {
        return Records.encode(Storage.encode(columns, batch), batch.size());
    }

    @Override
    public boolean needsCommits() {
        return true;
    }

    @Override
    public Channel open(Session session) {
        Image image = new Image(columns.size());
        return new Channel() {
            @Override
            public void send(Rows rows, boolean passingThrough) {
                image.add((EncodedRows) rows);
            }

            @Override
            public long finish() {
                return 0;
            }

            @Override
            public boolean mayRefuse(Batch batch) {
                return false;
            }

            @Override
            public Backlog backlog() {
                return image.bytes() >= Image.MAX_BYTES
                        ? Backlog.FULL
                        : image.bytes() >= Image.MAX_BYTES / 3 ? Backlog.WORTH_COMMITTING : Backlog.SMALL;
            }

            @Override
            public void commit(Runnable commit) {
                if (image.rows() == 0) {
                    commit.run();
                    return;
                }
                try {
                    load(session, image);
                    commit.run();
                    session.execute("DETACH " + SCHEMA);
                } catch (RuntimeException failure) {
                    session.discard();
                    throw failure;
                }
            }

            @Override
            public void close() {}
        };
    }

    private void load(Session session, Image image) {
        int rows = image.rows();
        session.execute("ATTACH ':memory:' AS " + SCHEMA);
        session.call(connection -> {
            connection.unwrap(SQLiteConnection.class).deserialize(SCHEMA, image.finish());
            return connection;
        });
        if (session.execute(insert) != rows) {
            throw new IllegalStateException("SQLite did not find all " + rows + " rows of an image");
        }
    }
}
