package dev.millrace.bench.destination;

import dev.millrace.bench.contest.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;

/** A SQLite file in write-ahead mode, as an application that shares it would have. */
public record SqliteDatabase(Path file) implements Origin {
    @Override
    public String product() {
        return "SQLite";
    }

    @Override
    public String url() {
        return "sqlite:" + file;
    }

    @Override
    public String jdbcUrl() {
        return "jdbc:sqlite:" + file;
    }

    @Override
    public Command signIn(Command command) {
        return command;
    }

    @Override
    public void recreate() throws IOException {
        for (String suffix : List.of("", "-wal", "-shm")) {
            Files.deleteIfExists(Path.of(file + suffix));
        }
    }

    @Override
    public void settle() throws SQLException {
        try (Session session = new Session(DriverManager.getConnection(jdbcUrl()))) {
            session.execute(List.of("pragma journal_mode = wal", "analyze", "pragma wal_checkpoint(truncate)"));
        }
    }
}
