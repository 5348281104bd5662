package dev.millrace.sql.sqlite;

import dev.millrace.sdk.batch.Vector;
import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.DataType;
import dev.millrace.sdk.schema.Kind;
import dev.millrace.sdk.schema.Typing;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Finds the type that holds everything in one column, starting from the one that its declaration suggests. */
final class Survey {
    private final Column column;
    private final Set<Cursor.StorageClass> seen = EnumSet.noneOf(Cursor.StorageClass.class);
    private final Map<DataType, CellReader> candidates = new LinkedHashMap<>();

    Survey(Column column) {
        this.column = column;
        List<DataType> types = new ArrayList<>(column.typing() == Typing.UNKNOWN ? List.of() : List.of(column.type()));
        Kind kind = column.type().kind();
        if (kind == Kind.DECIMAL) {
            types.add(DataType.of(Kind.DECIMAL));
        } else if (kind == Kind.DATE || kind == Kind.TIMESTAMP || kind == Kind.TIMESTAMPTZ) {
            types.addAll(List.of(DataType.of(Kind.TIMESTAMP), DataType.of(Kind.TIMESTAMPTZ)));
        }
        types.forEach(type -> candidates.put(type, new CellReader(column.name(), type)));
    }

    void see(Cursor cursor, int index) throws SQLException {
        Cursor.StorageClass stored = cursor.storageClass(index);
        if (stored == Cursor.StorageClass.NULL) {
            return;
        }
        seen.add(stored);
        for (Iterator<Map.Entry<DataType, CellReader>> each =
                        candidates.entrySet().iterator();
                each.hasNext(); ) {
            Map.Entry<DataType, CellReader> candidate = each.next();
            if (candidate.getValue().read(cursor, index, stored, new Vector(candidate.getKey(), 1, 0)) != null) {
                each.remove();
            }
        }
    }

    /** The column with its type. Blobs among other values fit no type but binary, and are rejected from text. */
    Column result() {
        if (seen.isEmpty()) {
            return column;
        }
        DataType type = candidates.keySet().stream().findFirst().orElseGet(this::byStorageClass);
        return new Column(column.name(), type, Typing.INFERRED, true, false, column.nativeType());
    }

    private DataType byStorageClass() {
        if (seen.contains(Cursor.StorageClass.BLOB)) {
            return seen.size() == 1 || column.type().kind() == Kind.BINARY ? DataType.of(Kind.BINARY) : DataType.TEXT;
        }
        if (seen.contains(Cursor.StorageClass.TEXT)) {
            return DataType.TEXT;
        }
        return DataType.of(
                seen.size() > 1 ? Kind.DECIMAL : seen.contains(Cursor.StorageClass.REAL) ? Kind.DOUBLE : Kind.INT64);
    }
}
