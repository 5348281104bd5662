package dev.millrace.sql.mysql.binlog;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.millrace.sdk.change.ChangeSink;
import dev.millrace.sdk.change.LostPositionException;
import dev.millrace.sdk.change.Tracked;
import dev.millrace.sdk.connector.Context;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.source.SchemaChangedException;
import dev.millrace.sql.mysql.binlog.event.Event;
import dev.millrace.sql.mysql.binlog.event.TableMap;
import dev.millrace.sql.mysql.binlog.statement.Effect;
import dev.millrace.sql.mysql.catalog.Cascade;
import dev.millrace.sql.mysql.catalog.TableShape;
import dev.millrace.sql.mysql.read.ZeroDates;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes the events of committed work to the tables that they concern, as changes or else as a reason to reload. For one thread. */
final class Router {
    private static final int MOST_ROUTES = 10_000;

    private final Origin origin;
    private final ChangeSink sink;
    private final Map<TableName, TableShape> shapes;
    private final Set<TableName> tracked;
    private final Set<Cascade> cascades;
    // These two are by canonical name.
    private final Map<TableName, Fed> feeds = new HashMap<>();
    private final Map<TableName, Parent> parents = new HashMap<>();
    private final Map<Long, Route> routes = new HashMap<>();
    private long given;

    /** A tracked table. */
    private static final class Fed {
        final TableName name;
        final TableFeed feed;
        long lastGiven;
        boolean reloaded;

        Fed(TableName name, TableFeed feed) {
            this.name = name;
            this.feed = feed;
        }
    }

    /** Where the rows that follow a table map go. */
    private record Route(
            TableMap map,

            List<TableMap.Slot> slots,
            @Nullable Fed fed,
            @Nullable Function<Event, Set<TableName>> watch) {}

    /** Takes the shapes that the tables were loaded with. */
    Router(
            Origin origin,
            List<Tracked> tables,
            Map<TableName, TableShape> loaded,
            ZeroDates zeroDates,
            Context context,
            ChangeSink sink) {
        this.origin = origin;
        this.sink = sink;
        tracked = tables.stream().map(Tracked::name).collect(toSet());
        cascades = origin.cascades(tracked);
        Parent.all(cascades, tracked).forEach(parent -> parents.put(origin.canonical(parent.name()), parent));
        shapes = new HashMap<>(origin.shapes(cascades.stream()
                .map(Cascade::parent)
                .filter(name -> !tracked.contains(name))
                .toList()));
        shapes.putAll(loaded);
        for (Tracked table : tables) {
            TableShape shape = requireNonNull(shapes.get(table.name()));
            feeds.put(
                    origin.canonical(table.name()),
                    new Fed(
                            table.name(),
                            new TableFeed(origin, table, shape, zeroDates, context, sink.table(table.name()))));
        }
    }

    /** A number that rises whenever the sink is given something. */
    long given() {
        return given;
    }

    boolean wantsRows(long tableId) {
        Route route = routes.get(tableId);
        return route != null && (route.fed() != null || route.watch() != null);
    }

    /** Follows a transaction, after which table numbers are given anew. */
    void tidy() {
        if (routes.size() > MOST_ROUTES) {
            routes.clear();
        }
    }

    void map(Event event) {
        Route route = routes.get(event.tableId());
        if (route == null || !route.map().isRepeatedBy(event)) {
            route = route(new TableMap(event));
            routes.put(event.tableId(), route);
        }

        Fed fed = route.fed();
        if (fed != null && !fed.reloaded && !fed.feed.expect(route.slots())) {
            reshaped(fed.name, "the binlog has rows for it with other columns");
        }
    }

    private Route route(TableMap map) {
        TableName name = origin.canonical(map.name());
        Fed fed = feeds.get(name);
        Parent parent = parents.get(name);
        List<TableMap.Slot> slots = fed == null && parent == null ? List.of() : map.slots();
        return new Route(
                map,
                slots,
                fed,
                parent == null ? null : parent.watch(origin.server(), shapes.get(parent.name()), slots));
    }

    void rows(Event event) {
        Route route = routes.get(event.tableId());
        if (route == null) {
            throw new LostPositionException("The position is inside a transaction of the binlog");
        }
        if (route.watch() != null) {
            for (TableName child : route.watch().apply(event)) {
                reload(
                        child,
                        "a change to " + route.map().name().name()
                                + " may have cascaded to it, which the binlog does not show");
            }
        }
        Fed fed = route.fed();
        if (fed != null && !fed.reloaded) {
            fed.lastGiven = ++given;
            String problem = fed.feed.accept(event);
            if (problem != null) {
                reload(fed.name, problem);
            }
        }
    }

    void apply(Effect effect) {
        if (effect instanceof Effect.Rewrite rewrite) {
            rewrite(rewrite.table(), rewrite.reason());
        } else if (effect instanceof Effect.Truncation truncation) {
            Fed fed = feeds.get(origin.canonical(truncation.table()));
            if (fed != null) {
                given++;
                sink.truncated(fed.name);
            }
        } else if (effect instanceof Effect.Sweep sweep) {
            Stream.concat(feeds.keySet().stream(), parents.keySet().stream())
                    .collect(Collectors.groupingBy(TableName::schema))
                    .forEach((database, tables) -> {
                        if (sweep.concerns().test(database)) {
                            tables.forEach(table -> rewrite(table, sweep.reason()));
                        }
                    });
        } else if (effect instanceof Effect.NewColumn added) {
            add(added);
        } else if (effect instanceof Effect.NewLink link) {
            TableName name = origin.canonical(link.table());
            if ((feeds.containsKey(name) || parents.containsKey(name))
                    && !origin.cascades(tracked).equals(cascades)) {
                throw new SchemaChangedException(link.table().name() + " has a new foreign key.");
            }
        }
    }

    /** Says that a table has changed unseen, and so perhaps have those that it cascades to. */
    void rewrite(TableName table, String reason) {
        Fed fed = feeds.get(origin.canonical(table));
        if (fed != null) {
            reload(fed.name, reason);
        }
        Parent parent = parents.get(origin.canonical(table));
        if (parent != null) {
            parent.dependents()
                    .forEach(child -> reload(
                            child,
                            "its foreign keys cascade from " + table.name() + ", and "
                                    + reason.replaceFirst("^it ", "that ")));
        }
    }

    /** Says that what was given after {@link #given} had a value has been undone. */
    void undo(long since, String reason) {
        feeds.values().stream().filter(fed -> fed.lastGiven > since).forEach(fed -> reload(fed.name, reason));
    }

    void reloadAll(String reason) {
        tracked.forEach(table -> reload(table, reason));
    }

    private void add(Effect.NewColumn added) {
        Fed fed = feeds.get(origin.canonical(added.table()));
        if (fed != null
                && !fed.reloaded
                && requireNonNull(shapes.get(fed.name)).fields().stream()
                        .noneMatch(field -> Filling.matches(field, origin.server(), added))) {
            reshaped(fed.name, "it got the column " + added.column());
        }
    }

    /** The log has other columns than were loaded. If the table has too, then its new shape decides what to do. */
    private void reshaped(TableName table, String reason) {
        TableShape now = origin.shapes(List.of(table)).get(table);
        if (now == null
                || !now.digest().equals(requireNonNull(shapes.get(table)).digest())) {
            throw new SchemaChangedException("The columns of " + table + " have changed.");
        }
        reload(table, reason);
    }

    private void reload(TableName table, String reason) {
        Fed fed = requireNonNull(feeds.get(origin.canonical(table)));
        if (!fed.reloaded) {
            fed.reloaded = true;
            given++;
            sink.reload(table, reason);
        }
    }
}
