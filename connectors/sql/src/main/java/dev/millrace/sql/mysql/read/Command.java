package dev.millrace.sql.mysql.read;

import java.io.IOException;
import java.sql.SQLException;
import java.util.function.Consumer;
import org.mariadb.jdbc.Statement;
import org.mariadb.jdbc.client.Completion;
import org.mariadb.jdbc.client.Context;
import org.mariadb.jdbc.client.socket.Reader;
import org.mariadb.jdbc.client.socket.Writer;
import org.mariadb.jdbc.client.util.ClosableLock;
import org.mariadb.jdbc.export.ExceptionFactory;
import org.mariadb.jdbc.message.ClientMessage;

/** Sends a command of the protocol that JDBC has no call for, on a connection that the driver has logged in and secured. */
public final class Command {
    private static final Completion DONE = new Completion() {};

    private Command() {}

    /** Writes the command. */
    public interface Request {
        void write(Writer out) throws IOException;
    }

    /** Reads what the server sends back. */
    public interface Answer {
        void read(Reader reader, Context context) throws IOException, SQLException;
    }

    public static void send(org.mariadb.jdbc.Connection connection, Request request, Answer answer)
            throws SQLException {
        connection
                .getClient()
                .execute(
                        new ClientMessage() {
                            @Override
                            public int encode(Writer out, Context context) throws IOException {
                                out.initPacket();
                                request.write(out);
                                out.flush();
                                return 1;
                            }

                            @Override
                            public Completion readPacket(
                                    Statement caller,
                                    int fetchSize,
                                    long maxRows,
                                    int concurrency,
                                    int type,
                                    boolean closeOnCompletion,
                                    Reader reader,
                                    Writer writer,
                                    Context context,
                                    ExceptionFactory exceptions,
                                    ClosableLock lock,
                                    boolean trace,
                                    ClientMessage message,
                                    Consumer<String> redirect)
                                    throws IOException, SQLException {
                                answer.read(reader, context);
                                return DONE;
                            }
                        },
                        false);
    }
}
