package dev.millrace.sql.mysql;

import dev.millrace.sdk.schema.DataType;
import dev.millrace.sdk.schema.Kind;
import dev.millrace.sdk.source.OpenWork;
import dev.millrace.sql.jdbc.Session;
import dev.millrace.sql.mysql.catalog.QueryColumns;
import dev.millrace.sql.mysql.catalog.Server;
import dev.millrace.sql.poll.QueryDialect;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.mariadb.jdbc.client.socket.Reader;

/** Polls MySQL and MariaDB through statements that the server prepares, since its text rounds a FLOAT. */
record MysqlQueries(Server server, MysqlActivity activity) implements QueryDialect {
    @Override
    public List<Reader> readers(ResultSetMetaData result) throws SQLException {
        List<Reader> readers = new ArrayList<>();
        for (int column = 1; column <= result.getColumnCount(); column++) {
            readers.add(reader(QueryColumns.column(result, column, server).type(), result, column));
        }
        return readers;
    }

    private static Reader reader(DataType type, ResultSetMetaData result, int index) throws SQLException {
        if (result.getColumnTypeName(index).equals("BIT")) {
            return new Reader(type, row -> {
                byte[] bits = row.getBytes(index);
                return bits == null ? null : QueryDialect.utf8(new BigInteger(1, bits));
            });
        }
        return switch (type.kind()) {
            case BINARY -> new Reader(type, row -> QueryDialect.hex(row.getBytes(index)));
            // The session keeps the server's zone for the user's query, so a TIMESTAMP comes as that zone's wall clock.
            case TIMESTAMP, TIMESTAMPTZ ->
                new Reader(
                        DataType.of(Kind.TIMESTAMP),
                        row -> calendar(row, index, LocalDateTime.class, DateTimeFormatter.ISO_LOCAL_DATE_TIME));
            case DATE ->
                new Reader(type, row -> calendar(row, index, LocalDate.class, DateTimeFormatter.ISO_LOCAL_DATE));
            default -> new Reader(type, row -> QueryDialect.utf8(row.getString(index)));
        };
    }

    /** The driver's text goes through the JVM's zone, and its object for a zero date is null. */
    private static byte @Nullable [] calendar(
            ResultSet row, int index, Class<? extends Temporal> kind, DateTimeFormatter form) throws SQLException {
        try {
            Temporal time = row.getObject(index, kind);
            return QueryDialect.utf8(time == null ? row.getString(index) : form.format(time));
        } catch (SQLDataException impossible) {
            // It quotes the value, as no getter does.
            return QueryDialect.utf8(String.valueOf(impossible.getMessage()).replaceFirst("(?s).*?'([^']*)'.*", "$1"));
        }
    }

    /** A delete takes a row's newest version, and not the one that was read. Only some servers can refuse that without locks. */
    @Override
    public void begin(Session session, boolean writes) {
        if (writes) {
            session.execute(
                    session.strings("SHOW VARIABLES LIKE 'innodb_snapshot_isolation'")
                                    .isEmpty()
                            ? "SET TRANSACTION ISOLATION LEVEL SERIALIZABLE"
                            : "SET innodb_snapshot_isolation = ON");
        }
        session.begin();
    }

    @Override
    public PreparedStatement prepare(Connection connection, String sql) throws SQLException {
        return connection
                .unwrap(org.mariadb.jdbc.Connection.class)
                .prepareInternal(
                        sql,
                        Statement.NO_GENERATED_KEYS,
                        ResultSet.TYPE_FORWARD_ONLY,
                        ResultSet.CONCUR_READ_ONLY,
                        true);
    }

    @Override
    public boolean seesOpenWork() {
        return activity.doubt().isEmpty();
    }

    @Override
    public Optional<List<OpenWork>> openWork() {
        return activity.list();
    }
}
