package dev.millrace.sql.mysql.binlog;

import dev.millrace.sdk.schema.TableName;
import dev.millrace.sql.mysql.binlog.event.Dump;
import dev.millrace.sql.mysql.binlog.event.Event;
import dev.millrace.sql.mysql.binlog.event.Place;
import dev.millrace.sql.mysql.binlog.event.Position;
import dev.millrace.sql.mysql.binlog.event.TableMap;
import dev.millrace.sql.mysql.binlog.statement.Effect;
import dev.millrace.sql.mysql.binlog.statement.Statements;
import dev.millrace.sql.mysql.catalog.TableShape;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Predicate;

/** Looks through the log after a position, without reading any row. */
final class Lookahead {
    private Lookahead() {}

    /** Whether anything has been logged about the database, apart from the rows of Millrace's own tables. */
    static boolean hasNews(Origin origin, Position start) {
        return !all(origin, start, table -> !isUsers(origin, table.name()), effect -> !concerns(origin, effect));
    }

    private static boolean concerns(Origin origin, Effect effect) {
        if (effect instanceof Effect.OnTable own) {
            return isUsers(origin, own.table());
        }
        return effect instanceof Effect.Sweep sweep
                ? sweep.concerns().test(origin.database())
                : effect instanceof Effect.Control control && control.step() == Effect.Step.XA_COMMIT;
    }

    private static boolean isUsers(Origin origin, TableName table) {
        return origin.isDatabase(table.schema()) && !table.name().startsWith(TableName.RESERVED_PREFIX);
    }

    /** Whether all that has been done to a table's definition is to add its columns after the first so many, as they are now. */
    static boolean onlyAdds(Origin origin, Position start, TableShape shape, int earlierWidth) {
        TableName name = origin.canonical(shape.name());
        Deque<TableShape.Field> toCome = new ArrayDeque<>(
                shape.fields().subList(earlierWidth, shape.fields().size()));
        return all(
                        origin,
                        start,
                        table -> !origin.canonical(table.name()).equals(name)
                                || table.width() == shape.fields().size() - toCome.size(),
                        effect -> !(effect instanceof Effect.OnTable own
                                        && origin.canonical(own.table()).equals(name))
                                || effect instanceof Effect.NewLink
                                || (effect instanceof Effect.NewColumn added
                                        && !toCome.isEmpty()
                                        && Filling.matches(toCome.pop(), origin.server(), added)))
                && toCome.isEmpty();
    }

    private static boolean all(Origin origin, Position start, Predicate<TableMap> tables, Predicate<Effect> effects) {
        Statements statements = new Statements(origin.sessions());
        Place end = origin.status().end();
        try (Dump dump = Dump.resume(origin.dumps(), start, false)) {
            dump.wantRowsOf(table -> false);
            while (dump.position().place().compareTo(end) < 0) {
                Event event = dump.next();

                boolean passes = switch (event.kind()) {
                    case TABLE_MAP -> tables.test(new TableMap(event));
                    case QUERY -> statements.effects(event).stream().allMatch(effects);
                    case PAYLOAD, INCIDENT -> false;
                    default -> true;
                };
                if (!passes) {
                    return false;
                }
            }
            return true;
        }
    }
}
