package dev.millrace.sql.sqlite;

import dev.millrace.sdk.schema.TableName;
import dev.millrace.sql.jdbc.Session;
import dev.millrace.sql.state.StateDialect;
import dev.millrace.sql.state.StateTables;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** State lives in the file itself. SQLite has one writer, so no run needs locking out or evicting. */
record SqliteState(Path file) implements StateDialect {
    @Override
    public boolean exists() {
        return Files.exists(file);
    }

    @Override
    public Optional<String> findHome(Session session, boolean writable) {
        return session.strings("SELECT '' FROM sqlite_schema WHERE name = ?", StateTables.STATE).stream()
                .findFirst();
    }

    @Override
    public String chooseHome(Session session, TableName firstTable) {
        return "";
    }

    @Override
    public String bytesType() {
        return "BLOB";
    }

    @Override
    public String serialKey() {
        return "INTEGER PRIMARY KEY AUTOINCREMENT";
    }
}
