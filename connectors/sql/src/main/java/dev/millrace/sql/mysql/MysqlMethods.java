package dev.millrace.sql.mysql;

import dev.millrace.sdk.connector.Method;
import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sql.jdbc.Session;
import dev.millrace.sql.jdbc.SqlMethods;
import dev.millrace.sql.mysql.catalog.Spelling;
import java.util.List;

/** What users can ask of a MySQL source by name. */
final class MysqlMethods {
    static final String IDENTITY =
            "SELECT concat(if(version() LIKE '%MariaDB%', 'MariaDB ', 'MySQL '), substring_index(version(), '-', 1), ', as ', current_user())";

    private static final String TABLES =
            " FROM information_schema.tables WHERE table_schema = database() AND table_type <> 'VIEW'";

    private MysqlMethods() {}

    static List<Method> of(SqlMethods sql) {
        return List.of(
                sql.query(
                        "sizes",
                        "Each table's estimated rows and its bytes, largest first.",
                        "SELECT table_name AS `table`, table_rows AS `rows`, data_length + index_length AS bytes"
                                + TABLES + " ORDER BY 3 DESC, 1"),
                sql.query("transactions", "The server's open transactions, oldest first. They hold back cursors.", """
        SELECT trx_mysql_thread_id AS id, p.user AS `user`, p.db AS `database`, trx_state AS state, trx_started AS started, trx_rows_modified AS `rows`
        FROM information_schema.innodb_trx LEFT JOIN information_schema.processlist p ON p.id = trx_mysql_thread_id ORDER BY trx_started"""),
                sql.query("binlogs", "The binlog files that the server still has.", "SHOW BINARY LOGS"),
                sql.query("settings", "The server's settings that bear on --changes log.", """
        SHOW GLOBAL VARIABLES WHERE variable_name IN ('log_bin', 'binlog_format', 'binlog_row_image', 'binlog_row_metadata',
            'binlog_expire_logs_seconds', 'gtid_mode', 'server_id', 'sync_binlog')"""),
                sql.analyze("SELECT '', table_name" + TABLES, MysqlMethods::analyze));
    }

    /** A failure comes as a row of the result. */
    private static void analyze(Session session, TableName table) {
        for (String error : session.query(
                "ANALYZE TABLE " + Spelling.name(table),
                row -> row.getString("Msg_type").equalsIgnoreCase("error") ? row.getString("Msg_text") : "")) {
            if (!error.isEmpty()) {
                throw new MillraceException("The server could not analyze " + table + ": " + error + ".");
            }
        }
    }
}
