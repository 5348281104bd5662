package dev.millrace.sql.target;

import dev.millrace.sdk.schema.Table;
import dev.millrace.sdk.state.Mode;
import dev.millrace.sdk.target.ExistingTable;
import dev.millrace.sdk.target.LoadRequest;
import dev.millrace.sdk.target.RepeatedKeys;
import java.util.function.BooleanSupplier;

/** How a load's rows reach their table. */
enum Route {
    /** Into a new table under another name, which is then renamed. */
    RENAME,
    /** Straight into the table, in the one transaction that publishes them. */
    DIRECT,
    /** Into a stage, from which only the differences are applied. */
    DIFFERENCE;

    static Route of(LoadRequest request, Definitions definitions, BooleanSupplier needsStage) {
        ExistingTable existing = request.existing();
        if (request.careful() || request.hasChanges() || (request.witness() != null && existing != null)) {
            return DIFFERENCE;
        }
        if (existing == null) {
            return definitions == Definitions.CREATED_FIRST ? DIFFERENCE : RENAME;
        }
        Table table = request.table();
        boolean onlyAdds = existing.empty()
                || (request.mode() == Mode.APPEND && table.key().isEmpty());

        boolean anyOrder = !request.linked() && !table.parents().contains(table.name());
        boolean duplicatesShow = table.key().isEmpty()
                || request.repeatedKeys() == RepeatedKeys.IMPOSSIBLE
                || table.key().equals(existing.table().key());
        return onlyAdds && !Findings.alters(request) && anyOrder && duplicatesShow && !needsStage.getAsBoolean()
                ? DIRECT
                : DIFFERENCE;
    }
}
