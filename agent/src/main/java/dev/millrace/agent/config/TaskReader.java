package dev.millrace.agent.config;

import dev.millrace.agent.Schedule;
import dev.millrace.agent.Task;
import dev.millrace.agent.config.tree.Mistake;
import dev.millrace.agent.config.tree.Node;
import dev.millrace.engine.feed.Feeds;
import dev.millrace.engine.feed.handler.HandlerConnector;
import dev.millrace.engine.feed.handler.Handlers;
import dev.millrace.engine.flow.Cluster;
import dev.millrace.engine.flow.Flow;
import dev.millrace.engine.flow.Mapping;
import dev.millrace.engine.flow.Pace;
import dev.millrace.engine.flow.Pick;
import dev.millrace.engine.flow.Rules;
import dev.millrace.engine.flow.Side;
import dev.millrace.engine.flow.Upkeep;
import dev.millrace.engine.open.Connectors;
import dev.millrace.sdk.change.Mechanism;
import dev.millrace.sdk.connector.Endpoint;
import dev.millrace.sdk.connector.Options;
import dev.millrace.sdk.error.UsageException;
import dev.millrace.sdk.internal.Spans;
import dev.millrace.sdk.internal.Suggestions;
import dev.millrace.sdk.state.Deletes;
import dev.millrace.sdk.state.Mode;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Makes tasks of a file's sections.
 *
 * @param state for the tasks whose targets are brokers or handlers
 */
record TaskReader(Ends ends, Endpoint state, Consumer<Mistake> mistakes) {
    static final List<String> KEYS = Stream.of(Key.values()).map(Key::toString).toList();
    static final String TABLE_NAME = "name";

    private static final List<String> TABLE_KEYS = Stream.concat(
                    Stream.of(TABLE_NAME),
                    Stream.of(Key.values()).filter(Key::suitsATable).map(Key::toString))
            .toList();

    Task read(String name, Section task, boolean subscribes) {
        List<Flow> flows = flows(name, task, subscribes);
        Flow first = flows.get(0);
        Connectors connectors = ends.connectors();
        return Section.at(task.line(), () -> {
            if (Feeds.isFeed(first, connectors)) {
                Feeds.check(first, connectors);
            }
            Optional<Handlers> handlers = ends.thorough()
                    ? Section.at(task.line(Key.HANDLER), () -> Feeds.compile(first, connectors))
                    : Optional.empty();
            return new Task(
                    name,
                    flows,
                    schedule(task),
                    task.flag(Key.FOLLOW),
                    handlers.map(code -> code.hiding(task.secrets()::hide)).orElse(null));
        });
    }

    /** A table with settings of its own is a flow of its own. Only tables that follow changes share a position, and so a name. */
    private List<Flow> flows(String name, Section task, boolean subscribes) {
        List<String> plain = new ArrayList<>();
        Map<String, Section> special = new LinkedHashMap<>();
        if (task.node(Key.TABLES).orElse(null) instanceof Node.Items tables) {
            for (Node item : tables.items()) {
                if (item instanceof Node.Text) {
                    plain.add(task.text(item, Key.TABLES));
                    continue;
                }
                Section table = Section.of(item, TABLE_KEYS, task.secrets(), mistakes);
                String own = table.text(TABLE_NAME)
                        .orElseThrow(() -> new Mistake(item.line(), "A table with settings needs a name."));
                if (special.put(own, table.over(task)) != null) {
                    throw new Mistake(item.line(), "The table " + own + " is given twice. Give it once.");
                }
            }
        } else {
            plain.addAll(task.list(Key.TABLES));
        }
        if (task.has(Key.TABLES) && plain.isEmpty() && special.isEmpty()) {
            throw new Mistake(task.line(Key.TABLES), "tables is empty. Name some, or leave it out for all.");
        }
        plain.removeAll(special.keySet());
        List<Flow> flows = new ArrayList<>();
        if (!plain.isEmpty() || special.isEmpty()) {
            boolean globs = plain.stream().anyMatch(table -> table.matches(".*[*?].*"));
            flows.add(flow(
                    name,
                    task,
                    plain,
                    Stream.concat(task.list(Key.EXCLUDE).stream(), globs ? special.keySet().stream() : Stream.empty())
                            .toList(),
                    subscribes));
        }
        special.forEach((table, own) -> flows.add(
                flow(own.has(Key.CHANGES) ? name + "." + table : name, own, List.of(table), List.of(), subscribes)));
        return flows;
    }

    private Flow flow(String name, Section task, List<String> tables, List<String> excluded, boolean subscribes) {
        Key from = task.has(Key.SOURCE) ? Key.SOURCE : subscribes ? Key.QUEUE : Key.HANDLER;
        List<Key> rest = Stream.of(Key.TARGET, Key.QUEUE, Key.HANDLER)
                .filter(key -> key != from && task.has(key))
                .toList();
        if (!task.has(from) || rest.size() != 1) {
            throw new Mistake(
                    task.line(),
                    name
                            + " needs two ends: a source and a target, a queue and a handler, or a source and one of those.");
        }
        Side source = ends.side(task, from, true);
        for (Map.Entry<String, String> setting :
                task.section(Key.CONFIG).texts().entrySet()) {
            source = source.withDefault(Feeds.SETTING + setting.getKey(), setting.getValue());
        }
        Side target = retrying(ends.side(task, rest.get(0), false), task);
        Side connected = source;
        Flow flow = Section.at(
                task.line(),
                () -> new Flow(
                        name,
                        connected,
                        target,
                        new Pick(
                                tables,
                                excluded,
                                task.text(Key.QUERY).orElse(null),
                                task.text(Key.WHERE).orElse(null),
                                task.list(Key.COLUMNS),
                                task.list(Key.EXCLUDE_COLUMNS)),
                        new Mapping(
                                task.text(Key.INTO).orElse(null),
                                task.text(Key.SCHEMA).orElse(null),
                                task.section(Key.RENAME).texts(),
                                Section.at(
                                        task.line(Key.TYPE),
                                        () -> Mapping.parseTypes(
                                                task.section(Key.TYPE).texts())),
                                task.flag(Key.LOWERCASE)),
                        new Rules(
                                task.choice(Key.MODE, Mode.values()).orElse(null),
                                task.list(Key.KEY),
                                task.number(Key.MAX_REJECTS).orElse(Rules.DEFAULT_MAX_REJECTS),
                                task.choice(Key.SCHEMA_CHANGES, Rules.SchemaChanges.values())
                                        .orElse(Rules.SchemaChanges.ADD),
                                task.flag(Key.ALLOW_MASS_DELETE)),
                        new Upkeep(
                                task.text(Key.CURSOR).orElse(null),
                                task.choice(Key.CHANGES, Mechanism.values()).orElse(null),
                                task.choice(Key.DELETES, Deletes.values()).orElse(Deletes.HARD),
                                task.flag(Key.FULL_REFRESH)),
                        pace(task),
                        task.has(Key.STATE)
                                ? ends.endpoint(task, Key.STATE)
                                : ends.connectors().find(target.endpoint()).needsStateHome() ? state : null));
        if (task.has(Key.QUERY)
                && !task.has(Key.INTO)
                && !target.endpoint().scheme().isEmpty()
                && !Feeds.isFeed(flow, ends.connectors())) {
            throw new Mistake(task.line(Key.QUERY), "A query needs into, the table for its rows.");
        }
        if (task.has(Key.CONFIG) && !Feeds.isFeed(flow, ends.connectors())) {
            throw new Mistake(
                    task.line(Key.CONFIG), "config is for a handler or a poller, and " + name + " has neither.");
        }
        return flow;
    }

    private static Side retrying(Side target, Section task) {
        Side side = target;
        for (Key key : List.of(Key.RETRIES, Key.RETRY_DELAY)) {
            Side before = side;
            side = task.read(key, value -> {
                        if (!HandlerConnector.isHandler(target)) {
                            throw new UsageException(key + " is for a handler that is given records.");
                        }
                        Options unused = new Options(
                                "the handler", new HandlerConnector().targetOptions(), Map.of(key.toString(), value));
                        return before.withDefault(key.toString(), value);
                    })
                    .orElse(side);
        }
        return side;
    }

    private static Schedule schedule(Section task) {
        if (task.has(Key.CRON) ? task.has(Key.INTERVAL) : task.has(Key.TIMEZONE)) {
            throw new Mistake(
                    task.line(task.has(Key.CRON) ? Key.CRON : Key.TIMEZONE),
                    "A task has either an interval, or a cron schedule with a timezone.");
        }
        ZoneId zone = task.read(Key.TIMEZONE, text -> {
                    try {
                        return ZoneId.of(text);
                    } catch (DateTimeException unknown) {
                        throw new UsageException(
                                "Unknown timezone " + text + ". "
                                        + Suggestions.forUnknown(text, new TreeSet<>(ZoneId.getAvailableZoneIds())),
                                unknown);
                    }
                })
                .orElse(ZoneOffset.UTC);
        return task.<Schedule>read(Key.CRON, text -> Schedule.Cron.parse(text, zone))
                .or(() -> task.read(Key.INTERVAL, text -> new Schedule.Every(Spans.parse("interval", text))))
                .orElse(Schedule.USUAL);
    }

    private static Pace pace(Section task) {
        Optional<Integer> threads = task.number(Key.THREADS).map(count -> (int) Math.min(count, Integer.MAX_VALUE));
        return new Pace(
                        threads.orElse(Pace.full().threads()),
                        task.number(Key.MAX_RATE).orElse(Pace.UNLIMITED))
                .on(task.read(Key.CLUSTER, address -> new Cluster(address, threads.orElse(0), false))
                        .orElse(null));
    }
}
