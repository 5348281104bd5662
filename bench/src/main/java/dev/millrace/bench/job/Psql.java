package dev.millrace.bench.job;

import dev.millrace.bench.contest.Command;
import dev.millrace.bench.data.Dataset;
import dev.millrace.bench.destination.PostgresDatabase;
import java.util.ArrayList;
import java.util.List;

/** PostgreSQL's own client. */
final class Psql {
    private Psql() {}

    static Command transaction(PostgresDatabase database, String... statements) {
        List<String> words = new ArrayList<>(List.of(
                "psql", "--no-psqlrc", "--quiet", "--set=ON_ERROR_STOP=1", "--single-transaction", database.url()));
        for (String statement : statements) {
            words.add("--command=" + statement);
        }
        return database.signIn(Command.of(words.toArray(String[]::new))).with("PGCLIENTENCODING", "UTF8");
    }

    /** Freezing needs a table that this transaction created or truncated. */
    static String copyFrozen(Dataset dataset) {
        return "\\copy " + Dataset.TABLE + " from '" + dataset.csv() + "' (format csv, header, freeze)";
    }
}
