package dev.millrace.sql.difference;

import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.target.LoadRequest;
import dev.millrace.sdk.target.Outcome;
import dev.millrace.sdk.target.Refusal;
import dev.millrace.sdk.target.Staged;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Makes linked tables match their stages, inside the publishing transaction. */
public interface Reconciliation {
    /**
     * What was done to one table. The rest is as in {@link Outcome}.
     *
     * @param swallowed how many rows a trigger or rule kept out of the table without an error
     */
    record Result(
            long written,
            long swallowed,
            long deleted,
            long rowsBefore,
            boolean deletesHeld,
            List<Refusal> refusals,
            Set<String> olderRows) {}

    /** The dialect, if the database can join in an UPDATE and has temporary tables, which {@link InPlace} needs. */
    default Optional<DifferenceDialect> dialect() {
        return Optional.empty();
    }

    /**
     * Takes in one table.
     *
     * @param place where the request's table is: under its own name, or a hidden one until the commit
     */
    void add(LoadRequest request, TableName place, Stage stage, Staged staged);

    /** Changes all the tables, and says what was done to each, by its own name. */
    Map<TableName, Result> apply();
}
