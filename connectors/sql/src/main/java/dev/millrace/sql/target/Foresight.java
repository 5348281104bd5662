package dev.millrace.sql.target;

import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.error.TransientException;
import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.state.Mode;
import dev.millrace.sdk.structure.Caveat;
import dev.millrace.sdk.target.ExistingTable;
import dev.millrace.sdk.target.Forecast;
import dev.millrace.sdk.target.LoadRequest;
import dev.millrace.sql.jdbc.Session;
import dev.millrace.sql.structure.Blueprint;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Asks a database's dialect for the statements that loads would run, and runs none. */
record Foresight(Database database) {
    Forecast of(List<LoadRequest> requests) {
        TableDialect tables = database.tables();
        Findings findings = new Findings();
        List<String> statements = new ArrayList<>();
        Map<TableName, Blueprint> blueprints = new LinkedHashMap<>();
        tables.check(database.sessions(), requests, findings);
        for (LoadRequest request : requests) {
            if (database.state().exists()) {
                try (Session session = database.sessions().open()) {
                    statements.addAll(tables.preparation(session, request));
                    alter(session, request, statements, findings);
                }
            }
            if (request.existing() == null) {
                Blueprint blueprint = tables.blueprint(request);
                blueprints.put(request.table().name(), blueprint);
                statements.addAll(blueprint.script());
            }
        }
        blueprints.values().forEach(blueprint -> statements.addAll(blueprint.linkScript()));
        Map<TableName, List<Caveat>> caveats = new HashMap<>();
        blueprints.forEach((name, blueprint) -> caveats.put(name, blueprint.caveats()));
        return new Forecast(statements, caveats, List.copyOf(findings.problems()), List.copyOf(findings.warnings()));
    }

    private void alter(Session session, LoadRequest request, List<String> statements, Findings findings) {
        ExistingTable existing = request.existing();
        if (existing == null) {
            return;
        }
        for (Column column : request.table().columns()) {
            try {
                statements.addAll(database.tables().alteration(session, column, request));
            } catch (TransientException lost) {
                throw lost;
            } catch (MillraceException impossible) {
                findings.problems().add(String.valueOf(impossible.getMessage()));
            }
        }
        for (String column : request.relaxed()) {
            statements.add(database.tables().relaxation(session, request.table().name(), column));
        }
        for (String column :
                database.tables().demandedColumns(session, request.table().name())) {
            if (request.table().column(column).isEmpty() && !request.relaxed().contains(column)) {
                // Where there are rows already, the run may have none to add.
                (existing.empty() || request.mode() == Mode.APPEND ? findings.problems() : findings.warnings())
                        .add(
                                "Column " + column + " of " + request.table().name()
                                        + " is NOT NULL without a default, and the source lacks it, so"
                                        + " every new row will be rejected. Give it a default, or match it with --rename OLD=NEW.");
            }
        }
    }
}
