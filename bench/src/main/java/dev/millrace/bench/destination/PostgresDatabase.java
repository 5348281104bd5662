package dev.millrace.bench.destination;

import dev.millrace.bench.contest.Command;
import java.net.URI;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;

/** A database on the benchmark's own server. */
public record PostgresDatabase(String address, String user, String password, String name) {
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
    public String url() {
        return "postgresql://" + user + "@" + address + "/" + name;
    }

    public Command signIn(Command command) {
        return command.with("PGPASSWORD", password);
    }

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
        return new Session(DriverManager.getConnection("jdbc:postgresql://" + address + "/" + name, user, password));
    }
}
