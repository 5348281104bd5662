package dev.millrace.sql.generic.catalog;

import dev.millrace.sdk.schema.TableName;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A foreign key.
 *
 * @param onUpdate a rule of {@link DatabaseMetaData}, as are {@code onDelete} and {@code deferral}
 */
public record Reference(
        String name,
        TableName child,
        List<String> childColumns,
        TableName parent,
        List<String> parentColumns,
        int onUpdate,
        int onDelete,
        int deferral) {

    /** Whether deleting a parent deletes or changes its children. */
    public boolean cascades() {
        return onDelete != DatabaseMetaData.importedKeyRestrict && onDelete != DatabaseMetaData.importedKeyNoAction;
    }

    /** Reads imported or exported keys, in which the columns of several keys may be mingled. */
    static List<Reference> allOf(ResultSet rows) throws SQLException {
        Map<List<Object>, Reference> keys = new LinkedHashMap<>();
        while (rows.next()) {
            Reference empty = new Reference(
                    Metadata.text(rows, "FK_NAME"),
                    new TableName(Metadata.text(rows, "FKTABLE_SCHEM"), rows.getString("FKTABLE_NAME")),
                    new ArrayList<>(),
                    new TableName(Metadata.text(rows, "PKTABLE_SCHEM"), rows.getString("PKTABLE_NAME")),
                    new ArrayList<>(),
                    rule(rows, "UPDATE_RULE"),
                    rule(rows, "DELETE_RULE"),
                    rows.getInt("DEFERRABILITY"));
            Reference key = keys.computeIfAbsent(List.of(empty.name, empty.child, empty.parent), unseen -> empty);
            key.childColumns.add(rows.getString("FKCOLUMN_NAME"));
            key.parentColumns.add(rows.getString("PKCOLUMN_NAME"));
        }
        return List.copyOf(keys.values());
    }

    /** NULL would read as 0, which means CASCADE. */
    private static int rule(ResultSet row, String column) throws SQLException {
        int rule = row.getInt(column);
        return row.wasNull() ? DatabaseMetaData.importedKeyNoAction : rule;
    }
}
