package dev.millrace.sql.target;

import dev.millrace.sdk.target.ExistingTable;
import dev.millrace.sdk.target.Forecast;
import dev.millrace.sdk.target.LoadRequest;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** What a dry run learns from a database, as the sentences of a {@link Forecast}. */
public record Findings(Set<String> problems, Set<String> warnings) {
    Findings() {
        this(new LinkedHashSet<>(), new LinkedHashSet<>());
    }

    /** Notes privileges that are missing, if any are. */
    public void lacks(Collection<String> privileges, String object) {
        if (!privileges.isEmpty()) {
            problems.add("The target's user lacks " + String.join(", ", privileges) + " on " + object
                    + ". Grant that, or connect as a user who has it.");
        }
    }

    /** The privileges that a load needs on a table that is there. */
    public static List<String> neededFor(LoadRequest request) {
        return switch (request.mode()) {
            case MIRROR -> List.of("SELECT", "INSERT", "UPDATE", "DELETE");
            case MERGE -> List.of("SELECT", "INSERT", "UPDATE");
            case APPEND -> List.of("SELECT", "INSERT");
        };
    }

    /** Whether a load adds, widens or relaxes a column. */
    public static boolean alters(LoadRequest request) {
        ExistingTable existing = request.existing();
        return existing != null
                && !(request.widened().isEmpty()
                        && request.relaxed().isEmpty()
                        && existing.table()
                                .columnNames()
                                .containsAll(request.table().columnNames()));
    }

    /** Whether a load is sure to compare staged rows with a table's own, which takes temporary tables. */
    public static boolean compares(LoadRequest request) {
        return request.existing() != null
                && Route.of(request, Definitions.TRANSACTIONAL, () -> false) == Route.DIFFERENCE;
    }
}
