package dev.millrace.sql.postgres;

import static java.util.Objects.requireNonNull;

import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.target.LoadRequest;
import dev.millrace.sql.jdbc.Session;
import dev.millrace.sql.jdbc.Sql;
import dev.millrace.sql.postgres.catalog.PostgresTypes;
import dev.millrace.sql.target.Findings;
import java.util.List;
import java.util.stream.Stream;

/** Checks that a PostgreSQL server and role could take some loads. */
record PostgresReadiness(Session session, Findings findings) {
    void check(List<LoadRequest> requests) {
        if (holds("current_setting('transaction_read_only')::boolean")) {
            findings.problems().add("The target is read-only. A target must be a primary that takes writes.");
        }
        requests.stream()
                .map(request -> request.table().name().schema())
                .distinct()
                .forEach(this::checkSchema);
        requests.stream()
                .map(request -> request.table().name())
                .findFirst()
                .filter(first ->
                        new PostgresState().possibleHome(session, first).isEmpty())
                .flatMap(first -> PostgresState.obstacle(session, first.schema()))
                .ifPresent(findings.problems()::add);
        if (requests.stream().anyMatch(Findings::compares)
                && !holds("has_database_privilege(current_database(), 'TEMPORARY')")) {
            findings.lacks(List.of("TEMPORARY"), "the database");
        }
        requests.forEach(request -> request.table().columnNames().stream()
                .filter(PostgresTypes.SYSTEM_COLUMNS::contains)
                .forEach(column -> findings.problems()
                        .add(PostgresTypes.taken(request.table().name(), column))));
        requests.stream().filter(request -> request.existing() != null).forEach(this::checkTable);
    }

    private void checkSchema(String schema) {
        if (holds("EXISTS (SELECT FROM pg_namespace WHERE nspname = ?)", schema)) {
            findings.lacks(
                    Stream.of("USAGE", "CREATE")
                            .filter(privilege -> !holds("has_schema_privilege(?, ?)", schema, privilege))
                            .toList(),
                    "schema " + schema);
        } else if (!holds("has_database_privilege(current_database(), 'CREATE')")) {
            findings.lacks(List.of("CREATE"), "the database, to make schema " + schema);
        }
    }

    private void checkTable(LoadRequest request) {
        TableName name = request.table().name();
        List<String> needed = requireNonNull(request.existing()).empty() && !Findings.compares(request)
                ? List.of("INSERT")
                : Findings.neededFor(request);
        findings.lacks(
                needed.stream()
                        .filter(privilege -> !holds("has_table_privilege(?, ?)", Sql.name(name), privilege))
                        .toList(),
                "table " + name);
        if (Findings.alters(request)
                && !holds(
                        "pg_has_role((SELECT relowner FROM pg_class WHERE oid = ?::regclass), 'USAGE')",
                        Sql.name(name))) {
            findings.problems()
                    .add("Only the owner of " + name
                            + " may change its columns. Connect as the owner, or use --schema-changes ignore.");
        }
    }

    private boolean holds(String condition, Object... parameters) {
        return session.number("SELECT (" + condition + ")::int", parameters) == 1;
    }
}
