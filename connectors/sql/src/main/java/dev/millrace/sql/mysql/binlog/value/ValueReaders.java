package dev.millrace.sql.mysql.binlog.value;

import dev.millrace.sdk.batch.ByteSink;
import dev.millrace.sdk.batch.Vector;
import dev.millrace.sdk.connector.Context;
import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.Kind;
import dev.millrace.sdk.source.ScanRequest;
import dev.millrace.sdk.source.SchemaChangedException;
import dev.millrace.sql.jdbc.Session;
import dev.millrace.sql.jdbc.Sessions;
import dev.millrace.sql.mysql.binlog.event.Bytes;
import dev.millrace.sql.mysql.binlog.event.TableMap.Slot;
import dev.millrace.sql.mysql.binlog.event.TableMap.Storage;
import dev.millrace.sql.mysql.catalog.MysqlType;
import dev.millrace.sql.mysql.catalog.Spelling;
import dev.millrace.sql.mysql.read.RowDecoder;
import dev.millrace.sql.mysql.read.RowValues;
import dev.millrace.sql.mysql.read.TemporalReader;
import dev.millrace.sql.mysql.read.ZeroDates;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Chooses the readers for the columns of one request. For one thread. */
public final class ValueReaders {
    private static final List<String> INTEGERS =
            List.of("", "tinyint", "smallint", "mediumint", "int", "", "", "", "bigint");

    private final Sessions sessions;
    private final ScanRequest request;
    private final ZeroDates zeroDates;
    private final TemporalReader.Listener listener;
    private final RowValues values;
    private final boolean verbatim;
    private final Map<String, Transcoder> transcoders = new HashMap<>();
    private final ByteSink text = new ByteSink(64);

    public ValueReaders(
            Sessions sessions, ScanRequest request, ZeroDates zeroDates, Context context, RowValues values) {
        this.sessions = sessions;
        this.request = request;
        this.zeroDates = zeroDates;
        listener = new TemporalReader.Listener() {
            @Override
            public void outgrown() {
                // The load that follows finds that out for itself.
            }

            @Override
            public void notice(String message) {
                context.notice(message);
            }
        };
        this.values = values;
        verbatim = request.selection().targetSystem().equals(MysqlType.SYSTEM);
    }

    /** Whether a column of a type would be logged like this. */
    public static boolean fits(MysqlType type, Slot slot) {
        return switch (slot.storage()) {
            case INTEGER -> INTEGERS.indexOf(type.name()) == slot.width();
            case YEAR, BIT, DATE, ENUM, SET, JSON ->
                type.name().equalsIgnoreCase(slot.storage().name());
            case FLOAT -> type.is(slot.width() == Float.BYTES ? "float" : "double");
            case DECIMAL ->
                type.is("decimal") && type.size() == slot.size() && Math.max(type.scale(), 0) == slot.scale();
            case TIME, DATETIME, TIMESTAMP, OLD_TIME, OLD_DATETIME, OLD_TIMESTAMP ->
                type.name().equalsIgnoreCase(slot.storage().name().replace("OLD_", ""))
                        && Math.max(type.size(), 0) == slot.scale();
            case PADDED -> type.is("char", "binary", "uuid", "inet4", "inet6");
            case BYTES, COMPRESSED ->
                type.is("varchar")
                        || type.name().endsWith("text")
                        || (type.dataType().kind() == Kind.BINARY && !type.is("binary"));
        };
    }

    /** The reader for one of the request's columns, whose type {@link #fits} its slot. */
    public ValueReader of(int column, MysqlType type, Slot slot) {
        int width = slot.width();
        return switch (slot.storage()) {
            case INTEGER ->
                type.isUnsigned()
                        ? (data, from, to, out) -> RowValues.addInteger(Bytes.little(data, from, width), out)
                        : (data, from, to, out) -> out.addLong(Bytes.signed(Bytes.little(data, from, width), width));
            case YEAR ->
                (data, from, to, out) -> {
                    int year = data[from] == 0 ? 0 : 1900 + (data[from] & 0xFF);
                    out.addLong(type.size() == 2 ? year % 100 : year);
                };
            case BIT -> (data, from, to, out) -> RowValues.addInteger(Bytes.big(data, from, width), out);
            case FLOAT ->
                width == Float.BYTES
                        ? (data, from, to, out) ->
                                out.addDouble(Float.intBitsToFloat((int) Bytes.little(data, from, width)))
                        : (data, from, to, out) -> out.addLong(Bytes.little(data, from, width));
            case DECIMAL ->
                (data, from, to, out) -> {
                    PackedDecimal.write(data, from, slot.size(), slot.scale(), out.data());
                    out.endBytes();
                };
            case DATE, TIME, DATETIME, TIMESTAMP, OLD_TIME, OLD_DATETIME, OLD_TIMESTAMP ->
                temporal(column, type, slot.storage());
            case ENUM, SET -> labelled(column, type, width);
            case PADDED -> type.is("char") ? string(column, type) : padded(type, slot.size());
            case BYTES -> string(column, type);
            case COMPRESSED -> compressed(string(column, type));
            case JSON ->
                (data, from, to, out) -> {
                    text.resize(0);
                    BinaryJson.write(data, from, to, text);
                    addText(column, out);
                };
        };
    }

    private ValueReader temporal(int column, MysqlType type, Storage storage) {
        TemporalReader reader = new TemporalReader(
                request.selection().table(), request.columns().get(column), type.dataType(), zeroDates, listener);
        return (data, from, to, out) ->
                values.check(column, reader, PackedTime.read(storage, data, from, to, reader, out), out);
    }

    private ValueReader labelled(int column, MysqlType type, int width) {
        Column stored = type.column(request.columns().get(column).name(), true, false);
        String query = "SELECT " + RowDecoder.expression(stored, verbatim) + " FROM "
                + Spelling.name(request.selection().table()) + " WHERE CAST(" + Spelling.name(stored.name())
                + " AS UNSIGNED) = ";
        Labels labels = new Labels(type, number -> search(query + Long.toUnsignedString(number) + " LIMIT 1"));
        return (data, from, to, out) -> {
            if (!labels.spell(Bytes.little(data, from, width), text)) {

                throw new SchemaChangedException("The catalogue garbles a label in column " + stored.name() + " of "
                        + request.selection().table() + ".");
            }
            addText(column, out);
        };
    }

    /** It may read a whole table, so it has no time limit. */
    private Optional<byte[]> search(String query) {
        try (Session session = sessions.open()) {
            session.discard();
            session.call(connection -> {
                connection.setNetworkTimeout(Runnable::run, 0);
                return connection;
            });
            return session.query(query, row -> row.getBytes(1)).stream().findFirst();
        }
    }

    private ValueReader string(int column, MysqlType type) {
        if (type.dataType().kind() == Kind.BINARY) {
            return (data, from, to, out) -> out.addBytes(data, from, to);
        }
        if (type.charset().startsWith("utf8") || type.charset().equals("ascii")) {
            return (data, from, to, out) -> values.addText(column, data, from, to, out);
        }
        Transcoder transcoder =
                transcoders.computeIfAbsent(type.charset(), charset -> new Transcoder(sessions, charset, verbatim));
        return (data, from, to, out) -> {
            transcoder.convert(data, from, to, text);
            addText(column, out);
        };
    }

    /** For bytes of a fixed length, which the binlog has without the zeros at their end. */
    private static ValueReader padded(MysqlType type, int size) {
        byte[] whole = new byte[size];
        Consumer<ByteSink> writer = switch (type.name()) {
            case "inet4" -> out -> Addresses.writeInet4(whole, 0, out);
            case "inet6" -> out -> Addresses.writeInet6(whole, out);
            default -> out -> out.put(whole);
        };
        return (data, from, to, out) -> {
            System.arraycopy(data, from, whole, 0, to - from);
            Arrays.fill(whole, to - from, size, (byte) 0);
            writer.accept(out.data());
            out.endBytes();
        };
    }

    private static ValueReader compressed(ValueReader plain) {
        return (data, from, to, out) -> {
            if (from == to || data[from] == 0) {
                plain.read(data, Math.min(from + 1, to), to, out);
            } else {
                byte[] inflated = Bytes.inflate(data, from, to);
                plain.read(inflated, 0, inflated.length, out);
            }
        };
    }

    private void addText(int column, Vector out) {
        values.addText(column, text.array(), 0, text.size(), out);
    }
}
