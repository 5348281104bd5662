package dev.millrace.sql.mysql.history;

import dev.millrace.sdk.schema.TableName;
import dev.millrace.sql.history.History;
import dev.millrace.sql.jdbc.Session;
import dev.millrace.sql.mysql.catalog.Cascade;
import dev.millrace.sql.mysql.catalog.Grants;
import dev.millrace.sql.mysql.catalog.Spelling;
import dev.millrace.sql.mysql.catalog.TableShape;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/** Checks that a user can put triggers on some tables, and keep their history. */
final class Prerequisites {
    private static final List<String> FOR_HISTORY = List.of("SELECT", "INSERT", "UPDATE", "DELETE", "CREATE", "DROP");

    private final Session session;
    private final Grants grants;
    private final String database;
    private final String user;
    private final List<String> problems = new ArrayList<>();

    Prerequisites(Session session) {
        this.session = session;
        grants = new Grants(session);
        database = session.strings("SELECT database()").get(0);
        String account = session.strings("SELECT current_user()").get(0);
        int at = account.lastIndexOf('@');
        user = Spelling.literal(account.substring(0, at)) + "@" + Spelling.literal(account.substring(at + 1));
    }

    /** The statement that lets this user do something. */
    String grant(String privileges, String place) {
        return "GRANT " + privileges + " ON " + place + " TO " + user + ";";
    }

    List<String> check(List<TableName> tables) {
        Set<TableName> triggered = new LinkedHashSet<>(tables);
        Map<TableName, TableShape> shapes = TableShape.of(session, tables);
        tables.stream().map(shapes::get).filter(Objects::nonNull).forEach(this::checkEngine);
        for (Cascade cascade : Cascade.reaching(session, tables)) {
            if (cascade.parent().schema().isEmpty()) {
                triggered.add(cascade.parent());
            } else {
                problems.add(
                        "Changes cascade to " + cascade.child() + " from " + cascade.parent()
                                + ", in another database, and no trigger sees that. Leave the table out with --exclude, or use --cursor.");
            }
        }
        List<String> lacking = FOR_HISTORY.stream()
                .filter(privilege -> !grants.include(privilege, database)
                        && !History.TABLES.stream().allMatch(table -> grants.include(privilege, database, table)))
                .collect(Collectors.toCollection(ArrayList::new));
        if (!triggered.stream().allMatch(table -> grants.include("TRIGGER", database, table.name()))) {
            lacking.add("TRIGGER");
        }
        if (!lacking.isEmpty()) {
            problems.add("Millrace may not keep triggers and their history in the source. Run there: "
                    + grant(String.join(", ", lacking), Spelling.name(database) + ".*"));
        }
        checkSettings();
        return problems;
    }

    private void checkEngine(TableShape table) {
        if (table.engine().isEmpty()) {
            problems.add(table.name()
                    + " is a view, whose changes no trigger sees. Follow the tables behind it, or use --cursor.");
        } else if (!table.engine().equalsIgnoreCase("InnoDB")) {
            problems.add(table.name() + " is stored by " + table.engine()
                    + ", so its rows and their history would not commit together. Leave it out with --exclude, or run on the source: ALTER TABLE "
                    + Spelling.name(table.name()) + " ENGINE = InnoDB;");
        }
    }

    private void checkSettings() {
        if (holds("@@read_only NOT IN ('0', 'OFF')")) {
            problems.add("The source is read-only, and triggers have to write. Connect to the primary.");
        }
        if (holds("@@log_bin AND @@binlog_format = 'STATEMENT'")) {
            problems.add(
                    "The source logs statements, which it cannot do for a history. Set binlog_format = ROW on the server.");
        }
        if (holds("@@log_bin AND NOT @@log_bin_trust_function_creators")
                && !grants.include("SUPER", "")
                && !session.any("information_schema.triggers WHERE trigger_schema = database() AND locate('"
                        + TableName.RESERVED_PREFIX + "', trigger_name) = 1")) {
            problems.add(
                    "With a binary log, only SUPER may create triggers. Run on the source: SET GLOBAL log_bin_trust_function_creators = 1;");
        }
    }

    private boolean holds(String condition) {
        return session.number("SELECT " + condition) == 1;
    }
}
