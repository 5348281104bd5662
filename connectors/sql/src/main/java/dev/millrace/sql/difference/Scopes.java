package dev.millrace.sql.difference;

import static java.util.stream.Collectors.joining;

import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.error.TransientException;
import dev.millrace.sdk.target.Scope;
import dev.millrace.sql.jdbc.Sql;

/** Applies a source's filter to the target's rows, so that a filtered mirror deletes only what it could have read. */
final class Scopes {
    private Scopes() {}

    /** A condition for a row's being within the load's scope. It sees the row under the source's names. */
    static String contains(Workbench bench, String alias) {
        Scope scope = bench.request().scope();
        if (scope == null) {
            return "TRUE";
        }
        String columns = scope.columns().entrySet().stream()
                .map(column -> alias + "." + Sql.name(column.getValue()) + " AS " + Sql.name(column.getKey()))
                .collect(joining(", "));
        return "EXISTS (SELECT 1 FROM (SELECT " + columns + ") AS " + Sql.name(scope.table()) + " WHERE "
                + Sql.enclosed(scope.condition()) + ")";
    }

    /** Refuses a filter that the target cannot run, or that it evidently understands in another way. */
    static void check(Workbench bench, String targetSystem) {
        Scope scope = bench.request().scope();
        if (scope == null) {
            return;
        }
        bench.dialect().adoptMeaning(bench.session(), scope);
        // One kind of database agrees with itself, except that now() moves on, so there it only has to compile.
        String rows = bench.stage().rows() + (scope.system().equals(targetSystem) ? " AND FALSE" : "");
        String problem;
        try {
            if (!bench.session().any(rows + " AND NOT " + contains(bench, "s"))) {
                return;
            }
            problem = "It leaves out rows that the source let through.";
        } catch (TransientException lost) {
            throw lost;
        } catch (MillraceException failure) {
            problem = failure.getMessage();
        }
        throw new MillraceException("A mirror deletes only rows that match --where, but the condition does not work on "
                + bench.table().name() + " in the target. " + problem + " Use --mode merge, which deletes nothing, or "
                + "--query, which makes the whole table equal to its result.");
    }
}
