package dev.millrace.sql.sqlite;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.sql.jdbc.Session;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.sqlite.core.Codes;
import org.sqlite.core.CoreStatement;
import org.sqlite.core.DB;

/** A query's current row, read through the driver's thin layer because JDBC's hides the storage class. */
final class Cursor {
    private final DB database;
    private final long statement;
    private final boolean utf8;

    /** What kind of value a cell holds, whatever its column declares. */
    enum StorageClass {
        INTEGER,
        REAL,
        TEXT,
        BLOB,
        NULL
    }

    private Cursor(DB database, long statement, boolean utf8) {
        this.database = database;
        this.statement = statement;
        this.utf8 = utf8;
    }

    /** Works with a cursor that stands before the query's first row. */
    static <T> T over(Session session, String query, Session.Call<Cursor, T> work) {
        boolean utf8 = SqliteCatalog.isUtf8(session);
        return session.call(connection -> {
            try (PreparedStatement prepared = connection.prepareStatement(query)) {
                return ((CoreStatement) prepared)
                        .pointer.<T, SQLException>safeRun(
                                (database, pointer) -> work.apply(new Cursor(database, pointer, utf8)));
            }
        });
    }

    List<SqliteCatalog.Declared> columns() throws SQLException {
        List<SqliteCatalog.Declared> columns = new ArrayList<>();
        for (int index = 0; index < database.column_count(statement); index++) {
            String declaration = Objects.requireNonNullElse(database.column_decltype(statement, index), "")
                    // Outside a strict table, ANY would have numeric affinity.
                    .replaceFirst("(?i)^ANY$", "");
            columns.add(
                    new SqliteCatalog.Declared(database.column_name(statement, index), declaration, true, 0, false));
        }
        return columns;
    }

    boolean next() throws SQLException {
        int result = database.step(statement);
        if (result != Codes.SQLITE_ROW && result != Codes.SQLITE_DONE) {
            database.throwex(result);
        }
        return result == Codes.SQLITE_ROW;
    }

    StorageClass storageClass(int column) throws SQLException {
        return switch (database.column_type(statement, column)) {
            case Codes.SQLITE_INTEGER -> StorageClass.INTEGER;
            case Codes.SQLITE_FLOAT -> StorageClass.REAL;
            case Codes.SQLITE_TEXT -> StorageClass.TEXT;
            case Codes.SQLITE_BLOB -> StorageClass.BLOB;
            default -> StorageClass.NULL;
        };
    }

    long integer(int column) throws SQLException {
        return database.column_long(statement, column);
    }

    double real(int column) throws SQLException {
        return database.column_double(statement, column);
    }

    /** Text as it is stored, so that bytes which are not UTF-8 are noticed rather than replaced. */
    byte[] text(int column) throws SQLException {
        return utf8 ? blob(column) : database.column_text(statement, column).getBytes(UTF_8);
    }

    byte[] blob(int column) throws SQLException {
        return Objects.requireNonNullElse(database.column_blob(statement, column), new byte[0]);
    }
}
