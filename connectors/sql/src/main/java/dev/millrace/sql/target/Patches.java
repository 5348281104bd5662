package dev.millrace.sql.target;

import static java.util.stream.Collectors.joining;

import dev.millrace.sdk.batch.Batch;
import dev.millrace.sdk.batch.Operation;
import dev.millrace.sdk.batch.Vector;
import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.DataType;
import dev.millrace.sdk.schema.Kind;
import dev.millrace.sdk.schema.Table;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.schema.Typing;
import dev.millrace.sdk.target.LoadRequest;
import dev.millrace.sdk.target.OutOfStepException;
import dev.millrace.sql.difference.Stage;
import dev.millrace.sql.jdbc.Session;
import dev.millrace.sql.jdbc.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Gives staged changes the values that they lack, from the rows that they change, in SQL that every database has. */
final class Patches {
    // Numbers the set of columns that a row lacks. It is NULL for a whole row.
    private static final Column KIND =
            new Column(TableName.RESERVED_PREFIX + "patch", DataType.of(Kind.INT32), Typing.DECLARED);
    private static final String ORIGIN = TableName.RESERVED_PREFIX + "origin";

    private final LoadRequest request;
    private final Table table;
    private final List<Set<Integer>> kinds = new ArrayList<>();

    Patches(LoadRequest request) {
        this.request = request;
        table = request.table();
    }

    /** What a stage needs for it: the kind of patch, and the key that the table has the row under. */
    List<Column> columns() {
        List<Column> columns = new ArrayList<>(List.of(KIND));
        for (String name : table.key()) {
            Column key = table.column(name).orElseThrow();
            columns.add(new Column(origin(name), key.type(), key.typing(), true, false, key.nativeType()));
        }
        return columns;
    }

    /** Has the origins compare as the key does, unless its declaration has a check that names it. */
    void declare(Map<String, String> declarations) {
        for (String name : table.key()) {
            String declaration = declarations.get(name);
            if (declaration != null && !declaration.contains(Sql.name(name))) {
                declarations.put(origin(name), declaration);
            }
        }
    }

    /** A batch's values for {@link #columns}. */
    synchronized List<Vector> values(Batch batch) {
        if (batch.operation() != Operation.PATCH) {
            return columns().stream()
                    .map(column -> Vector.ofNulls(column.type(), batch.size()))
                    .toList();
        }
        if (!kinds.contains(batch.unchanged())) {
            kinds.add(batch.unchanged());
        }
        Vector kind = new Vector(KIND.type(), batch.size(), 0);
        int number = kinds.indexOf(batch.unchanged());
        IntStream.range(0, batch.size()).forEach(row -> kind.addLong(number));
        List<Vector> vectors = new ArrayList<>(List.of(kind));
        int loaded = DeletionColumn.loadedColumns(table);
        for (String name : table.key()) {
            vectors.add(batch.column(
                    batch.width() > loaded
                            ? loaded + table.key().indexOf(name)
                            : table.columnNames().indexOf(name)));
        }
        return vectors;
    }

    synchronized void complete(Session session, Stage stage) {
        if (kinds.isEmpty()) {
            return;
        }
        String kind = Sql.name(KIND.name());
        String locator = Sql.name(Stage.LOCATOR);
        String stored = Sql.name(table.name()) + " t WHERE ";
        // The table's values are right unless an earlier change in the stage has set them, or moved or deleted the row.
        if (session.any(stage.sql() + " s WHERE s." + kind + " IS NOT NULL AND NOT EXISTS (SELECT 1 FROM " + stored
                        + isOrigin("t", "s") + Stage.andIsLive("t", request) + ")")
                || session.any(stage.sql() + " s, " + stage.sql() + " e WHERE " + isOrigin("e", "s") + " AND e."
                        + locator + " < s." + locator + " - " + Operation.PATCH_REACH + " AND (e." + kind
                        + " IS NULL OR e." + kind + " <> s." + kind + " OR NOT (" + isOrigin("e", "e") + "))")) {
            throw new OutOfStepException(
                    table.name(), "a change leaves out a large value that the target does not have");
        }
        for (int number = 0; number < kinds.size(); number++) {
            String assignments = kinds.get(number).stream()
                    .map(index -> Sql.name(table.columns().get(index).name()))
                    .map(name -> name + " = (SELECT t." + name + " FROM " + stored + isOrigin("t", stage.sql()) + ")")
                    .collect(joining(", "));
            session.execute("UPDATE " + stage.sql() + " SET " + assignments + " WHERE " + kind + " = " + number);
        }
    }

    private String isOrigin(String row, String patch) {
        return table.key().stream()
                .map(name -> row + "." + Sql.name(name) + " = " + patch + "." + Sql.name(origin(name)))
                .collect(joining(" AND "));
    }

    private String origin(String keyColumn) {
        return ORIGIN + table.key().indexOf(keyColumn);
    }
}
