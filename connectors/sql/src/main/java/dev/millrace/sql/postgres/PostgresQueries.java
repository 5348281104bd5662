package dev.millrace.sql.postgres;

import dev.millrace.sdk.schema.DataType;
import dev.millrace.sdk.schema.Kind;
import dev.millrace.sdk.source.OpenWork;
import dev.millrace.sql.jdbc.Session;
import dev.millrace.sql.jdbc.Sessions;
import dev.millrace.sql.poll.QueryDialect;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.postgresql.PGStatement;

/** Polls PostgreSQL. Values come as the server's own text, and text parameters take whatever type their place needs. */
record PostgresQueries(Sessions sessions) implements QueryDialect {
    @Override
    public List<Reader> readers(ResultSetMetaData result) throws SQLException {
        List<Reader> readers = new ArrayList<>();
        for (int column = 1; column <= result.getColumnCount(); column++) {
            int index = column;
            // The driver names a type after its column's default, and the rest are spelled as users may spell them.
            DataType type = DataType.parse(result.getColumnTypeName(index)
                            .replaceFirst("^(small|big)serial$", "$1int")
                            .replaceFirst("^serial$", "int")
                            .replaceFirst("^jsonb$", "json"))
                    .orElse(DataType.TEXT);
            readers.add(new Reader(
                    type,
                    type.kind() == Kind.BINARY
                            ? row -> QueryDialect.hex(row.getBytes(index))
                            : row -> row.getBytes(index)));
        }
        return readers;
    }

    /** The driver streams a result only if it has begun the transaction itself. */
    @Override
    public void begin(Session session, boolean writes) {
        autoCommit(session, false);
        session.begin("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ"
                + (writes ? "" : "; " + PostgresActivity.MARK_AS_READER));
    }

    @Override
    public void end(Session session) {
        autoCommit(session, true);
    }

    @Override
    public PreparedStatement prepare(Connection connection, String sql) throws SQLException {
        PreparedStatement statement = connection.prepareStatement(sql);
        // A statement that is prepared on the server gives its values in binary.
        statement.unwrap(PGStatement.class).setPrepareThreshold(0);
        return statement;
    }

    @Override
    public void bind(PreparedStatement statement, int index, Object value) throws SQLException {
        if (value instanceof String) {
            statement.setObject(index, value, Types.OTHER);
        } else {
            statement.setObject(index, value);
        }
    }

    @Override
    public void bindNull(PreparedStatement statement, int index) throws SQLException {
        statement.setNull(index, Types.OTHER);
    }

    @Override
    public boolean seesOpenWork() {
        return !sessions.with(session -> session.any("pg_is_in_recovery() standby WHERE standby"));
    }

    @Override
    public Optional<List<OpenWork>> openWork() {
        return Optional.of(sessions.with(PostgresActivity::list));
    }

    private static void autoCommit(Session session, boolean on) {
        session.call(connection -> {
            connection.setAutoCommit(on);
            return on;
        });
    }
}
