package dev.millrace.bench.destination;

import dev.millrace.bench.contest.Command;
import dev.millrace.bench.data.Checksum;
import dev.millrace.bench.data.Dataset;
import java.net.URI;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;

/** A database on the benchmark's own server. */
public record PostgresDatabase(String address, String user, String password, String name) implements Origin {
    public static PostgresDatabase parse(String url) {
        URI uri = URI.create(url);
        String[] account = uri.getUserInfo().split(":", 2);
        return new PostgresDatabase(
                uri.getHost() + ":" + uri.getPort(),
                account[0],
                account[1],
                uri.getPath().substring(1));
    }

    public PostgresDatabase sibling(String otherName) {
        return new PostgresDatabase(address, user, password, otherName);
    }

    /** Has no password, which other users could read in a command line: see {@link #signIn}. */
    @Override
    public String url() {
        return "postgresql://" + user + "@" + address + "/" + name;
    }

    @Override
    public Command signIn(Command command) {
        return command.with("PGPASSWORD", password);
    }

    @Override
    public String product() {
        return "PostgreSQL";
    }

    @Override
    public String jdbcUrl() {
        return "jdbc:postgresql://" + address + "/" + name + "?user=" + user + "&password=" + password;
    }

    @Override
    public void settle() throws SQLException {
        execute(List.of("vacuum analyze", "checkpoint"));
    }

    /** Of the table's rows, spelled as in the CSV file. */
    public Checksum checksum(Dataset dataset) throws SQLException {
        try (Session session = connect()) {
            return session.checksum(dataset.columns(), PostgresTable::spell);
        }
    }

    @Override
    public void recreate() throws SQLException {
        sibling("postgres")
                .execute(List.of("drop database if exists " + name + " with (force)", "create database " + name));
    }

    public void execute(List<String> statements) throws SQLException {
        try (Session session = connect()) {
            session.execute(statements);
        }
    }

    public long bytes(String table) throws SQLException {
        try (Session session = connect()) {
            return Long.parseLong(
                    session.list("select pg_table_size('" + table + "')").get(0));
        }
    }

    Session connect() throws SQLException {
        return new Session(DriverManager.getConnection(jdbcUrl()));
    }
}
