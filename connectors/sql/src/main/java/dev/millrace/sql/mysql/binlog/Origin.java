package dev.millrace.sql.mysql.binlog;

import dev.millrace.sdk.change.LostPositionException;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sql.jdbc.Sessions;
import dev.millrace.sql.mysql.binlog.event.Dump;
import dev.millrace.sql.mysql.binlog.event.Place;
import dev.millrace.sql.mysql.binlog.event.Position;
import dev.millrace.sql.mysql.catalog.Cascade;
import dev.millrace.sql.mysql.catalog.Server;
import dev.millrace.sql.mysql.catalog.Spelling;
import dev.millrace.sql.mysql.catalog.TableShape;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The server whose log is read.
 *
 * @param sessions for questions
 * @param dumps for reading the log, after which a connection is of no more use
 * @param database the one that the flow's tables are in
 * @param foldsNames whether the names of tables ignore case
 * @param durable whether a transaction is in the log on disk before it commits
 */
record Origin(Sessions sessions, Sessions dumps, Server server, String database, boolean foldsNames, boolean durable) {

    /** The end of the log, and the databases that the server is told to log or to leave out. */
    record Status(Place end, List<String> only, List<String> ignored) {
        boolean isFiltered() {
            return !only.isEmpty() || !ignored.isEmpty();
        }
    }

    /** One of the log's files. */
    record LogFile(String name, long size) {}

    static Origin of(Sessions sessions, Sessions dumps) {
        return sessions.with(session -> {
            Server server = Server.of(session);
            return session.query(
                            "SELECT database(), @@lower_case_table_names <> 0, @@sync_binlog = 1",
                            row -> new Origin(
                                    sessions, dumps, server, row.getString(1), row.getBoolean(2), row.getBoolean(3)))
                    .get(0);
        });
    }

    Status status() {
        String statement =
                !server.mariaDb() && server.version() >= 802 ? "SHOW BINARY LOG STATUS" : "SHOW MASTER STATUS";
        return sessions
                .with(session -> session.query(
                        statement,
                        row -> new Status(
                                new Place(row.getString(1), row.getLong(2)),
                                names(row.getString(3)),
                                names(row.getString(4)))))
                .stream()
                .findFirst()
                .orElseThrow(() -> new LostPositionException("The source has stopped keeping a binlog"));
    }

    /** The user, as a GRANT names it. */
    String account() {
        String user = sessions.with(
                session -> session.strings("SELECT current_user()").get(0));
        int at = user.lastIndexOf('@');
        return Spelling.literal(user.substring(0, at)) + "@" + Spelling.literal(user.substring(at + 1));
    }

    /** The oldest first. */
    List<LogFile> files() {
        return sessions.with(
                session -> session.query("SHOW BINARY LOGS", row -> new LogFile(row.getString(1), row.getLong(2))));
    }

    /** A place in the server's present history. */
    Position identify(Place place) {
        try (Dump dump = Dump.open(dumps, place, false)) {
            return settled(new Position(
                    place, dump.position().serverId(), dump.position().begun()));
        }
    }

    /** Waits until a file that took the place of this position's would have been begun in another second. */
    Position settled(Position position) {
        sessions.with(session ->
                session.execute("DO sleep(greatest(0, least(1, " + (position.begun() + 1) + " - @@timestamp)))"));
        return position;
    }

    Map<TableName, TableShape> shapes(Collection<TableName> tables) {
        return sessions.with(session -> TableShape.of(session, tables));
    }

    Set<Cascade> cascades(Collection<TableName> tables) {
        return sessions.with(session -> Cascade.reaching(session, tables));
    }

    /** The one form of a table's name, however the log, a statement or the catalogue spells it. */
    TableName canonical(TableName table) {
        UnaryOperator<String> fold = name -> foldsNames ? name.toLowerCase(Locale.ROOT) : name;
        return new TableName(fold.apply(databaseOf(table)), fold.apply(table.name()));
    }

    private String databaseOf(TableName table) {
        return table.schema().isEmpty() ? database : table.schema();
    }

    boolean isDatabase(String name) {
        return foldsNames ? name.equalsIgnoreCase(database) : name.equals(database);
    }

    private static List<String> names(@Nullable String list) {
        return list == null || list.isEmpty() ? List.of() : List.of(list.split(","));
    }
}
