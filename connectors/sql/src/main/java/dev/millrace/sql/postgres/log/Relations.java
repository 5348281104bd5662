package dev.millrace.sql.postgres.log;

import static java.util.Objects.requireNonNull;

import dev.millrace.sdk.batch.ByteSink;
import dev.millrace.sdk.change.ChangeSink;
import dev.millrace.sdk.change.Tracked;
import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.source.SchemaChangedException;
import dev.millrace.sql.jdbc.Session;
import dev.millrace.sql.jdbc.Sessions;
import dev.millrace.sql.jdbc.Sql;
import dev.millrace.sql.postgres.catalog.TableShape;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Matches the relations that the log describes, as they were at the time, with the tables that were planned. */
final class Relations {
    private final Sessions sessions;
    private final String publication;
    private final List<Tracked> tables;
    private final Map<TableName, TableShape> planned;
    private final ChangeSink sink;
    private final Map<Long, List<Tracked>> owners = new HashMap<>();
    private final Map<Integer, Relation> described = new HashMap<>();
    private int lastId;
    private RowDecoder @Nullable [] lastDecoders;

    /** A relation's columns. Its decoders are made when a change needs them, since it may be from before the position. */
    private static final class Relation {
        final List<RowDecoder.Field> fields = new ArrayList<>();
        RowDecoder @Nullable [] decoders;
    }

    Relations(
            Sessions sessions,
            String publication,
            List<Tracked> tables,
            Map<TableName, TableShape> planned,
            ChangeSink sink) {
        this.sessions = sessions;
        this.publication = publication;
        this.tables = tables;
        this.planned = planned;
        this.sink = sink;
        tables.forEach(table -> shape(table)
                .parts()
                .forEach(part -> owners.computeIfAbsent(part, unseen -> new ArrayList<>())
                        .add(table)));
    }

    void describe(ByteBuffer message) {
        Relation relation = new Relation();
        described.put(message.getInt(), relation);
        lastDecoders = null;
        text(message);
        text(message);
        boolean full = message.get() == 'f';
        for (int count = message.getShort(); count > 0; count--) {
            boolean identifies = (message.get() & 1) != 0 || full;
            relation.fields.add(new RowDecoder.Field(
                    text(message), Integer.toUnsignedLong(message.getInt()), message.getInt(), identifies));
        }
    }

    /** Passes on an insert, update, delete or truncation of the transaction that commits at some place. */
    void change(byte type, ByteBuffer message, long transaction) {
        if (type == 'T') {
            int count = message.getInt();
            message.get();
            for (; count > 0; count--) {
                owners.getOrDefault(Integer.toUnsignedLong(message.getInt()), List.of())
                        .forEach(table -> sink.truncated(table.name()));
            }
            return;
        }
        int id = message.getInt();
        if (lastDecoders == null || id != lastId) {
            lastDecoders = decoders(id);
            lastId = id;
        }
        int start = message.position();
        for (RowDecoder decoder : lastDecoders) {
            decoder.decode(type, message.position(start), transaction);
        }
    }

    private RowDecoder[] decoders(int id) {
        Relation relation = requireNonNull(described.get(id));
        if (relation.decoders == null) {
            long oid = Integer.toUnsignedLong(id);
            if (!owners.containsKey(oid)) {
                lookInto(oid);
            }
            relation.decoders = owners.getOrDefault(oid, List.of()).stream()
                    .filter(table -> fits(table, relation.fields))
                    .map(table -> new RowDecoder(
                            table, relation.fields, shape(table).fillings(), defersKey(table, relation.fields), sink))
                    .toArray(RowDecoder[]::new);
        }
        return relation.decoders;
    }

    /** A relation that was not planned for is another table of the flow, a new partition, or one that has come and gone. */
    private void lookInto(long oid) {
        List<Tracked> partitioned = tables.stream().filter(this::isPartitioned).toList();
        partitioned.forEach(this::requirePlannedShape);
        if (!partitioned.isEmpty()
                && !sessions.with(session ->
                        session.any("pg_publication p JOIN pg_publication_rel ON prpubid = p.oid WHERE pubname = "
                                + Sql.literal(publication) + " AND prrelid IN (SELECT " + oid
                                + " UNION SELECT relid::oid FROM pg_partition_ancestors(" + oid + "))"))) {
            partitioned.forEach(table ->
                    sink.reload(table.name(), "the log has changes of what may have been one of its partitions"));
        }
    }

    private boolean isPartitioned(Tracked table) {
        return shape(table).isPartitioned();
    }

    /** A relation may be older than the plan, and so lack the last columns, or have narrower or dropped ones. */
    private boolean fits(Tracked table, List<RowDecoder.Field> fields) {
        List<String> expected = table.table().columns().stream()
                .filter(column -> !column.generated())
                .map(Column::name)
                .toList();
        List<String> names = fields.stream().map(RowDecoder.Field::name).toList();
        List<String> first = expected.subList(0, Math.min(expected.size(), names.size()));
        TableShape shape = shape(table);
        // A partition may have its columns in another order.
        boolean alike = isPartitioned(table) ? Set.copyOf(names).equals(Set.copyOf(first)) : names.equals(first);
        List<RowDecoder.Field> kept =
                fields.stream().filter(field -> expected.contains(field.name())).toList();
        boolean fits = (alike || names.containsAll(expected))
                && kept.stream().allMatch(field -> shape.hasColumn(field.name(), field.type(), OptionalInt.empty()))
                && fields.stream()
                        .filter(RowDecoder.Field::identifies)
                        .map(RowDecoder.Field::name)
                        .toList()
                        .containsAll(table.key());
        if (!fits
                || !alike
                || !fields.stream()
                        .allMatch(field ->
                                shape.hasColumn(field.name(), field.type(), OptionalInt.of(field.modifier())))) {
            requirePlannedShape(table);
        }
        if (!fits) {
            sink.reload(table.name(), "its columns or its replica identity were different for a while");
        }
        return fits;
    }

    /** The log has a commit a moment before the catalogue shows it, and the table's lock waits for that. */
    private void requirePlannedShape(Tracked table) {
        try (Session session = sessions.open()) {
            TableShape now = TableShape.of(session, List.of(table.name())).get(table.name());
            if (now != null) {
                session.execute("SELECT FROM ONLY " + Sql.name(table.name()) + " LIMIT 0");
                now = TableShape.of(session, List.of(table.name())).get(table.name());
            }
            if (!shape(table).toString().equals(String.valueOf(now))) {
                throw new SchemaChangedException("The definition of " + table.name() + " has changed.");
            }
        }
    }

    /** Only a table that names its rows by all their columns can have a deferrable key. */
    private boolean defersKey(Tracked table, List<RowDecoder.Field> fields) {
        return fields.stream().allMatch(RowDecoder.Field::identifies)
                && sessions.with(session -> session.number(
                                """
                SELECT count(*) FROM pg_constraint WHERE conrelid = ?::regclass AND condeferrable AND contype IN ('p', 'u')
                AND ARRAY(SELECT attname::text FROM pg_attribute WHERE attrelid = conrelid AND attnum = ANY (conkey)) <@ ?::text[]""", Sql.name(table.name()), table.key().toArray(new String[0])))
                        > 0;
    }

    private TableShape shape(Tracked table) {
        return requireNonNull(planned.get(table.name()));
    }

    private static String text(ByteBuffer message) {
        ByteSink text = new ByteSink(32);
        for (byte next = message.get(); next != 0; next = message.get()) {
            text.put(next);
        }
        return text.toString();
    }
}
