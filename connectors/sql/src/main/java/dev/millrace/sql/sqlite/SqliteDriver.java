package dev.millrace.sql.sqlite;

import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.error.TransientException;
import dev.millrace.sql.jdbc.Driver;
import dev.millrace.sql.jdbc.RefusedException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteConnection;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteException;
import org.sqlite.SQLiteJDBCLoader;

/** Connects to one SQLite file and explains its errors. The file's own journal mode is left alone. */
final class SqliteDriver implements Driver {
    private static final int CACHE_KIBIBYTES = 32 << 10;
    private static final int PRIMARY_CODE = 0xFF;

    private final Path file;
    private final SQLiteConfig config = new SQLiteConfig();

    SqliteDriver(Path file, boolean readOnly, Duration patience) {
        this.file = file;
        config.setReadOnly(readOnly);
        config.setBusyTimeout((int) Math.min(patience.toMillis(), Integer.MAX_VALUE));
        config.enforceForeignKeys(true);
        config.setCacheSize(-CACHE_KIBIBYTES);
        config.setGetGeneratedKeys(false);
        // Renaming a table into place must not rewrite, or be stopped by, the views that wait for it.
        config.setLegacyAlterTable(true);
        try {
            // Done here, while the source is opening, rather than at the first connection.
            SQLiteJDBCLoader.initialize();
        } catch (Exception failure) {
            throw new MillraceException(
                    "SQLite's native library did not load: " + failure.getMessage()
                            + ". Name a folder that allows programs to run with JAVA_OPTS=-Dorg.sqlite.tmpdir=FOLDER.",
                    failure);
        }
    }

    @Override
    public Connection connect() throws SQLException {
        return config.createConnection("jdbc:sqlite:" + file.toUri());
    }

    @Override
    public String begin() {
        return "BEGIN IMMEDIATE";
    }

    @Override
    public void interrupt(Connection connection) throws SQLException {
        connection.unwrap(SQLiteConnection.class).getDatabase().interrupt();
    }

    @Override
    public MillraceException explain(SQLException failure) {
        SQLiteErrorCode code =
                failure instanceof SQLiteException known ? known.getResultCode() : SQLiteErrorCode.UNKNOWN_ERROR;
        // The driver wraps SQLite's own words in a general description.
        String said = String.valueOf(failure.getMessage())
                .replaceFirst("(?s)^\\[\\w+] [^(]*(?:\\(\\)[^(]*)*\\((.*)\\)$", "$1");
        String message = "sqlite:" + file + ": " + said + ".";
        return switch (SQLiteErrorCode.getErrorCode(code.code & PRIMARY_CODE)) {
            case SQLITE_CONSTRAINT, SQLITE_MISMATCH, SQLITE_TOOBIG ->
                new RefusedException(
                        said,
                        code == SQLiteErrorCode.SQLITE_CONSTRAINT_PRIMARYKEY
                                || code == SQLiteErrorCode.SQLITE_CONSTRAINT_UNIQUE,
                        RefusedException.UNKNOWN_ROW,
                        failure);
            case SQLITE_BUSY, SQLITE_LOCKED ->
                new TransientException(message + " Another program is using it.", failure);
            case SQLITE_FULL, SQLITE_IOERR ->
                new MillraceException(message + " Check that the disk has room, and run again.", failure);
            case SQLITE_CANTOPEN, SQLITE_READONLY, SQLITE_PERM ->
                new MillraceException(
                        message + " Check that its folder exists, and that you may write to both.", failure);
            case SQLITE_NOTADB -> new MillraceException(message + " Check the path.", failure);
            default -> new MillraceException(message, failure);
        };
    }
}
