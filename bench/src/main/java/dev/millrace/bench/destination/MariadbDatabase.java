package dev.millrace.bench.destination;

import dev.millrace.bench.contest.Command;
import dev.millrace.bench.data.Dataset;
import java.io.IOException;
import java.net.URI;
import java.sql.DriverManager;
import java.sql.SQLException;

/** A database on the benchmark's own MariaDB server. */
public record MariadbDatabase(String host, int port, String user, String password, String name) implements Origin {
    public static MariadbDatabase parse(String url, String name) {
        URI uri = URI.create(url);
        String[] account = uri.getUserInfo().split(":", 2);
        return new MariadbDatabase(uri.getHost(), uri.getPort(), account[0], account[1], name);
    }

    public MariadbDatabase sibling(String otherName) {
        return new MariadbDatabase(host, port, user, password, otherName);
    }

    /** Has no password: see {@link #signIn}. */
    @Override
    public String url() {
        return "mysql://" + user + "@" + host + ":" + port + "/" + name;
    }

    @Override
    public Command signIn(Command command) {
        return command.with("MYSQL_PWD", password);
    }

    /** MariaDB's own client, which prints rows as they come with tabs between their values. */
    public Command client(String statements) {
        return signIn(Command.of(
                "mariadb",
                "--no-defaults",
                "--host=" + host,
                "--port=" + port,
                "--user=" + user,
                "--local-infile",
                "--default-character-set=utf8mb4",
                "--quick",
                "--batch",
                "--skip-column-names",
                "--execute=" + statements,
                name));
    }

    @Override
    public String product() {
        return "MariaDB";
    }

    @Override
    public String jdbcUrl() {
        return "jdbc:mariadb://" + host + ":" + port + "/" + name + "?user=" + user + "&password=" + password;
    }

    @Override
    public void settle() throws IOException {
        client("analyze local table " + Dataset.TABLE).run();
        Command.of("sync").run();
    }

    @Override
    public void recreate() throws IOException {
        sibling("mysql")
                .client("drop database if exists " + name + "; create database " + name + " collate utf8mb4_bin")
                .run();
    }

    Session connect() throws SQLException {
        return new Session(DriverManager.getConnection(jdbcUrl()));
    }
}
