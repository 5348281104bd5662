package dev.millrace.sql.generic;

import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.error.TransientException;
import dev.millrace.sdk.schema.Kind;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sql.generic.catalog.Features;
import dev.millrace.sql.generic.catalog.Metadata;
import dev.millrace.sql.generic.catalog.TypeNames;
import dev.millrace.sql.jdbc.RefusedException;
import dev.millrace.sql.jdbc.Session;
import dev.millrace.sql.jdbc.Sql;
import dev.millrace.sql.state.StateDialect;
import dev.millrace.sql.state.StateTables;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** State lives in the connection's own schema. An older run cannot be ended from here, so it is waited for and fenced. */
record GenericState(Features features, TypeNames types) implements StateDialect {
    private static final int SORTED_LENGTH = 100_000;

    @Override
    public Optional<String> findHome(Session session, boolean writable) {
        return new Metadata(session, features)
                .find(new TableName(features.schema(), StateTables.STATE))
                .map(found -> features.schema());
    }

    @Override
    public String chooseHome(Session session, TableName firstTable) {
        return features.schema();
    }

    @Override
    public String textType() {
        return types.declare(Kind.TEXT).sql();
    }

    @Override
    public String keyType(int bytes) {
        return types.sortedText(bytes);
    }

    @Override
    public String sortedType() {
        return types.sortedText(SORTED_LENGTH);
    }

    @Override
    public String bytesType() {
        return types.declare(Kind.BINARY).sql();
    }

    @Override
    public boolean comparesBytes() {
        return false;
    }

    @Override
    public String numberType() {
        return types.declare(Kind.INT64).sql();
    }

    @Override
    public String booleanType() {
        return types.declare(Kind.BOOLEAN).sql();
    }

    @Override
    public String truth(boolean value) {
        return types.truth(value);
    }

    @Override
    public String serialKey() {
        return types.serial() + " PRIMARY KEY";
    }

    @Override
    public void create(Session session, TableName table, String columns) {
        // A name that the database made up could be one that a carried constraint has.
        String named = columns.replace("PRIMARY KEY", "CONSTRAINT " + Sql.name(table.name() + "_pk") + " PRIMARY KEY");
        Metadata metadata = new Metadata(session, features);
        ensure(
                () -> metadata.find(table).isPresent(),
                () -> session.execute("CREATE TABLE " + Sql.name(table) + " (" + named + ")"));
    }

    @Override
    public void index(Session session, String name, String table, String columns) {
        Metadata metadata = new Metadata(session, features);
        TableName rejects = new TableName(features.schema(), TableName.RESERVED_PREFIX + "rejects");
        ensure(
                () -> metadata.hasIndex(rejects, name),
                () -> session.execute("CREATE INDEX " + Sql.name(name) + " ON " + table + " (" + columns + ")"));
    }

    @Override
    public long addIfAbsent(Session session, String table, List<? extends List<? extends @Nullable Object>> rows) {
        return rows.stream()
                .mapToLong(row -> addIfAbsent(session, table, row.toArray()))
                .sum();
    }

    private static long addIfAbsent(Session session, String table, @Nullable Object[] row) {
        RefusedException refusal = session.attempt(
                () -> session.execute("INSERT INTO " + table + " VALUES (" + Sql.marks(row.length) + ")", row));
        if (refusal != null && !refusal.isKeyConflict()) {
            throw refusal;
        }
        return refusal == null ? 1 : 0;
    }

    /** Makes something that is missing. Another run may be making it too. */
    static void ensure(BooleanSupplier exists, Runnable make) {
        try {
            if (!exists.getAsBoolean()) {
                make.run();
            }
        } catch (TransientException lost) {
            throw lost;
        } catch (MillraceException failure) {
            if (!exists.getAsBoolean()) {
                throw failure;
            }
        }
    }

    /** There is no spelling that all know. */
    @Override
    public String limit(int rows) {
        return "";
    }

    @Override
    public String replacingNotes() {
        return "";
    }
}
