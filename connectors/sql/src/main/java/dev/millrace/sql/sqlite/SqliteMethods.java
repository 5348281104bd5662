package dev.millrace.sql.sqlite;

import dev.millrace.sdk.connector.Method;
import dev.millrace.sql.jdbc.Sql;
import dev.millrace.sql.jdbc.SqlMethods;
import java.util.List;

/** What users can ask of a SQLite source by name. */
final class SqliteMethods {
    static final String IDENTITY =
            "SELECT 'SQLite ' || sqlite_version() || ', journal mode ' || journal_mode FROM pragma_journal_mode";

    private SqliteMethods() {}

    static List<Method> of(SqlMethods reading, SqlMethods writing) {
        return List.of(
                reading.query(
                        "sizes",
                        "Each table's bytes, with its indexes, largest first.",
                        "SELECT tbl_name AS \"table\", sum(pgsize) AS bytes FROM dbstat('main', 1) JOIN sqlite_schema USING (name) GROUP BY 1 ORDER BY 2 DESC, 1"),
                reading.query(
                        "check",
                        "Looks for damage in the file, and answers ok if it finds none.",
                        "SELECT integrity_check AS result FROM pragma_integrity_check"),
                writing.operation(
                        "checkpoint",
                        "Moves the write-ahead log into the file, and empties it unless it is busy.",
                        "PRAGMA wal_checkpoint(TRUNCATE)"),
                writing.analyze(
                        "SELECT '', name FROM sqlite_schema WHERE type = 'table' AND name NOT GLOB 'sqlite_*'",
                        (session, table) -> session.execute("ANALYZE main." + Sql.name(table))));
    }
}
