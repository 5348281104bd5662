package dev.millrace.sql.mysql.binlog;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sql.jdbc.Session;
import dev.millrace.sql.mysql.binlog.event.Place;
import dev.millrace.sql.mysql.catalog.Spelling;
import dev.millrace.sql.mysql.read.Snapshot;
import java.util.List;
import java.util.function.Supplier;

/** Has a source take its snapshot, and finds the place in the log that has just the snapshot's transactions before it. */
final class Freezing {
    private Freezing() {}

    static Place place(Origin origin, List<TableName> tables, Supplier<Snapshot> source) {
        return origin.server().mariaDb()
                ? source.get().withFirst(Freezing::ownPlace)
                : underLock(origin, tables, source);
    }

    /** MariaDB keeps the place with each snapshot. */
    private static Place ownPlace(Session session) {
        List<String> values = session.query("SHOW SESSION STATUS LIKE 'binlog_snapshot_%'", row -> row.getString(2));
        return new Place(values.get(0), Long.parseLong(values.get(1)));
    }

    /** MySQL does not, so nothing may commit to the tables while the snapshot starts. */
    private static Place underLock(Origin origin, List<TableName> tables, Supplier<Snapshot> source) {
        try (Session locker = origin.dumps().open()) {
            locker.discard();
            locker.execute("SET lock_wait_timeout = 2");
            lock(locker, origin, tables);
            requireNonNull(source.get());
            Place place = origin.status().end();
            // It fails if the lock went with its connection.
            locker.execute("UNLOCK TABLES");
            return place;
        }
    }

    private static void lock(Session locker, Origin origin, List<TableName> tables) {
        // The first is gentler, since waiting for several tables can make the server end a transaction that has one.
        for (String statement : List.of(
                "FLUSH TABLES WITH READ LOCK",
                tables.stream()
                        .map(table -> Spelling.name(table) + " READ")
                        .collect(joining(", ", "LOCK TABLES ", "")))) {
            try {
                locker.execute(statement);
                return;
            } catch (MillraceException failure) {
                if (!Requirements.isDenied(failure)) {
                    throw failure;
                }
            }
        }
        throw new MillraceException(
                "MySQL needs a brief lock to tell where in its binlog a load starts. Grant the user RELOAD ON *.*, or LOCK TABLES ON "
                        + Spelling.name(origin.database()) + ".*");
    }
}
