package dev.millrace.sql.mysql.binlog;

import dev.millrace.sdk.change.LostPositionException;
import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sql.mysql.catalog.Spelling;
import dev.millrace.sql.mysql.catalog.TableShape;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** Finds what keeps a server's log from having every change to some tables, or a user from reading it. */
final class Requirements {
    private static final Set<Integer> DENIED = Set.of(1044, 1045, 1142, 1227);

    private final Origin origin;
    private final Map<String, String> settings = new HashMap<>();
    private final List<String> problems = new ArrayList<>();

    private Requirements(Origin origin) {
        this.origin = origin;
        origin.sessions()
                .with(session -> session.query(
                        """
                        SHOW GLOBAL VARIABLES WHERE variable_name IN ('log_bin', 'binlog_format', 'binlog_row_image', 'binlog_row_value_options',
                          'binlog_transaction_compression', 'binlog_storage_engine', 'log_slave_updates', 'log_replica_updates', 'wsrep_on')""", row -> Map.entry(row.getString(1), Objects.requireNonNullElse(row.getString(2), ""))))
                .forEach(setting -> settings.put(setting.getKey(), setting.getValue()));
    }

    static List<String> problems(Origin origin, List<TableName> tables) {
        Requirements requirements = new Requirements(origin);
        requirements.checkSettings();
        requirements.checkLog();
        origin.shapes(tables).values().stream()
                .sorted(Comparator.comparing(shape -> shape.name().name()))
                .forEach(requirements::checkTable);
        return requirements.problems;
    }

    /** Empty if the server has no log or the user may not see it, which are among the {@link #problems}. */
    static Optional<Origin.Status> status(Origin origin) {
        try {
            return Optional.of(origin.status());
        } catch (MillraceException failure) {
            if (failure instanceof LostPositionException || isDenied(failure)) {
                return Optional.empty();
            }
            throw failure;
        }
    }

    /** Whether a statement failed for want of a privilege. */
    static boolean isDenied(MillraceException failure) {
        return failure.getCause() instanceof SQLException cause && DENIED.contains(cause.getErrorCode());
    }

    private void checkSettings() {
        if (!isOn("log_bin")) {
            problems.add("The server keeps no binlog. " + atStart("log_bin = binlog"));
        }
        require("binlog_format", "ROW");
        require("binlog_row_image", "FULL");
        require("binlog_row_value_options", "");
        require("binlog_transaction_compression", "OFF");
        if (!settings.getOrDefault("binlog_storage_engine", "").isEmpty()) {
            problems.add(
                    "The server keeps its binlog inside InnoDB. Remove binlog_storage_engine from its configuration, and restart it.");
        }
    }

    private void require(String name, String wanted) {
        String actual = settings.getOrDefault(name, wanted);
        if (!actual.equalsIgnoreCase(wanted)) {
            String line = name + " = '" + wanted + "'";
            problems.add("The server's " + name + " is " + actual + ". "
                    + (origin.server().mariaDb()
                            ? "Run SET GLOBAL " + line + "; and put " + line + " under [mysqld] in its configuration."
                            : "Run SET PERSIST " + line + ";")
                    + " Sessions keep the old value until they reconnect.");
        }
    }

    private void checkLog() {
        if (!isOn("log_bin")) {
            return;
        }
        try {
            Origin.Status status = origin.status();
            origin.identify(status.end());
            checkFilters(status);
            checkReplica();
        } catch (MillraceException failure) {
            if (!isDenied(failure)) {
                throw failure;
            }
            problems.add("The user may not read the binlog. Run GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO "
                    + origin.account() + ";");
        }
    }

    private void checkFilters(Origin.Status status) {
        String database = origin.database();
        if (!status.only().isEmpty() && status.only().stream().noneMatch(origin::isDatabase)) {
            problems.add("The server logs only other databases. " + atStart("binlog_do_db = " + database));
        } else if (status.only().isEmpty() && status.ignored().stream().anyMatch(origin::isDatabase)) {
            problems.add("The server does not log this database. Remove binlog_ignore_db = " + database
                    + " from its configuration, and restart it.");
        }
    }

    private void checkReplica() {
        if (isOn("log_slave_updates") || isOn("log_replica_updates")) {
            return;
        }
        // MariaDB's SHOW REPLICA STATUS would take one more privilege.
        String evidence = origin.server().mariaDb()
                ? "SELECT 1 FROM information_schema.global_status WHERE variable_name = 'SLAVES_RUNNING' AND variable_value > 0 UNION ALL SELECT 1 FROM DUAL WHERE @@read_only AND @@gtid_slave_pos <> ''"
                : origin.server().version() > 800 ? "SHOW REPLICA STATUS" : "SHOW SLAVE STATUS";
        if (isOn("wsrep_on")
                || !origin.sessions()
                        .with(session -> session.query(evidence, row -> true))
                        .isEmpty()) {
            problems.add("The server does not log the changes that it gets from other servers. "
                    + atStart(origin.server().mariaDb() ? "log_slave_updates = ON" : "log_replica_updates = ON"));
        }
    }

    private void checkTable(TableShape shape) {
        TableName name = shape.name();
        if (!shape.engine().matches("(?i)InnoDB|RocksDB|MyISAM|Aria|MEMORY")) {
            problems.add(name + (shape.engine().isEmpty() ? " is a view" : " is stored by " + shape.engine())
                    + ", so the binlog does not show its changes. Leave it out with --exclude.");
        } else if (shape.versioned()) {
            problems.add(
                    name
                            + " is system-versioned, so the binlog mixes its rows with their history. Leave it out with --exclude, and copy it without --changes.");
        } else if (shape.fields().stream()
                .anyMatch(field -> field.declaration().contains("mariadb-5.3")
                        && field.type().size() > 0)) {
            problems.add(name
                    + " has fractions of seconds in a format that the binlog does not describe. Run SET GLOBAL mysql56_temporal_format = ON; and ALTER TABLE "
                    + Spelling.name(name) + " FORCE;");
        }
    }

    private boolean isOn(String setting) {
        return "ON".equals(settings.get(setting));
    }

    private static String atStart(String line) {
        return "Put " + line + " under [mysqld] in its configuration, and restart it.";
    }
}
