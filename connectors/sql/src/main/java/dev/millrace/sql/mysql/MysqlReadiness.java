package dev.millrace.sql.mysql;

import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.DataType;
import dev.millrace.sdk.schema.Kind;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.target.LoadRequest;
import dev.millrace.sql.jdbc.Session;
import dev.millrace.sql.mysql.catalog.Grants;
import dev.millrace.sql.mysql.catalog.MysqlTable;
import dev.millrace.sql.mysql.catalog.MysqlType;
import dev.millrace.sql.mysql.catalog.Server;
import dev.millrace.sql.state.StateTables;
import dev.millrace.sql.target.Findings;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Checks that a MySQL server and user could take some loads. */
final class MysqlReadiness {
    private final Session session;
    private final Server server;
    private final Findings findings;
    private final Grants grants;

    MysqlReadiness(Session session, Server server, Findings findings) {
        this.session = session;
        this.server = server;
        this.findings = findings;
        grants = new Grants(session);
    }

    void check(List<LoadRequest> requests) {
        checkSettings();
        // Working tables have names of their own, so a grant on the target's tables alone is not enough.
        Set<String> needed = new LinkedHashSet<>(List.of("SELECT", "INSERT", "UPDATE", "DELETE", "CREATE", "DROP"));
        if (MysqlTable.find(session, TableName.of(StateTables.STATE)).isEmpty()) {
            needed.add("INDEX");
        }
        for (LoadRequest request : requests) {
            if (request.existing() == null
                    || Findings.alters(request)
                    || (Findings.compares(request) && !request.table().key().isEmpty())) {
                needed.add("ALTER");
            }
            if (Findings.compares(request)) {
                needed.add("CREATE TEMPORARY TABLES");
            }
            if (!server.mariaDb() && !request.structure().foreignKeys().isEmpty()) {
                needed.add("REFERENCES");
            }
        }
        String database = session.strings("SELECT database()").get(0);
        findings.lacks(
                needed.stream()
                        .filter(privilege -> !grants.include(privilege, database))
                        .toList(),
                "database " + database);
        requests.forEach(this::checkTypes);
    }

    private void checkSettings() {
        boolean exempt = server.mariaDb()
                ? grants.include("READ_ONLY ADMIN", "") || (server.version() < 1011 && grants.include("SUPER", ""))
                : (grants.include("SUPER", "") || grants.include("CONNECTION_ADMIN", ""))
                        && !holds("@@super_read_only");
        if (holds("@@innodb_read_only") || (!exempt && holds("@@read_only NOT IN ('0', 'OFF')"))) {
            findings.problems().add("The target is read-only. A target must be a primary that takes writes.");
        }
        if (holds("@@log_bin AND @@binlog_format = 'STATEMENT'")) {
            findings.problems()
                    .add(
                            "The target logs statements, which it cannot do for these. Set binlog_format to ROW or MIXED on the server.");
        }
        if (!server.localInfile()) {
            findings.warnings().add("The target has local_infile off, so rows will go by INSERT, which is slower.");
        }
    }

    /** The kinds of value that MySQL's own types hold only in part. */
    private void checkTypes(LoadRequest request) {
        for (Column column : request.table().columns()) {
            DataType type = column.type();
            String limit = type.kind() == Kind.TIMESTAMPTZ
                    ? "times before 1970 or after " + Instant.ofEpochSecond(server.lastTimestamp())
                    : type.kind() == Kind.DECIMAL && type.scale() == DataType.ANY
                            ? "numbers with over 35 digits before the point or 30 after"
                            : null;
            if (limit != null && MysqlType.of(column).isEmpty()) {
                findings.warnings()
                        .add("Column " + column.name() + " of "
                                + request.table().name() + " will reject " + limit + ".");
            }
        }
    }

    private boolean holds(String condition) {
        return session.number("SELECT " + condition) == 1;
    }
}
