package dev.millrace.bench.bus;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** A table as a queue. */
final class BareSqlite implements BareClient {
    private final Connection connection;
    private final String table;
    private long taken;

    BareSqlite(String file, String table) throws SQLException {
        this.table = table;
        connection = DriverManager.getConnection(
                "jdbc:sqlite:" + file + "?journal_mode=WAL&synchronous=FULL&jdbc.get_generated_keys=false");
        execute("create table if not exists " + table + " (seq integer primary key autoincrement, body blob)");
        connection.setAutoCommit(false);
    }

    @Override
    public void publish(List<byte[]> messages) throws SQLException {
        try (PreparedStatement insert = connection.prepareStatement("insert into " + table + " values (null, ?)")) {
            for (byte[] message : messages) {
                insert.setBytes(1, message);
                insert.addBatch();
            }
            insert.executeBatch();
        }
        connection.commit();
    }

    @Override
    public List<byte[]> take(int count) throws SQLException {
        List<byte[]> messages = new ArrayList<>();
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(
                        "select seq, body from " + table + " where seq > " + taken + " order by seq limit " + count)) {
            while (rows.next()) {
                taken = rows.getLong(1);
                messages.add(rows.getBytes(2));
            }
        }
        return messages;
    }

    @Override
    public void acknowledge() throws SQLException {
        execute("delete from " + table + " where seq <= " + taken);
        connection.commit();
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }

    private void execute(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }
}
