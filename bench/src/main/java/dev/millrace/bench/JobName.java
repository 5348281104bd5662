package dev.millrace.bench;

import dev.millrace.bench.job.CsvToPostgres;
import dev.millrace.bench.job.CsvToSqlite;
import dev.millrace.bench.job.Job;
import dev.millrace.bench.job.PostgresToPostgres;
import dev.millrace.bench.job.Scale;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The jobs that the command line offers. */
enum JobName {
    CSV_POSTGRES,
    CSV_POSTGRES_EXISTING,
    POSTGRES_POSTGRES,
    CSV_SQLITE,
    SCALE;

    List<Job> jobs(Workbench workbench) {
        return switch (this) {
            case CSV_POSTGRES -> List.of(new CsvToPostgres(workbench.postgres(), false));
            case CSV_POSTGRES_EXISTING -> List.of(new CsvToPostgres(workbench.postgres(), true));
            case POSTGRES_POSTGRES -> List.of(new PostgresToPostgres(workbench.postgres(), workbench.scratch()));
            case CSV_SQLITE -> List.of(new CsvToSqlite(workbench.scratch().resolve("target.db")));
            case SCALE ->
                Stream.of(CSV_POSTGRES, POSTGRES_POSTGRES, CSV_SQLITE)
                        .flatMap(name -> name.jobs(workbench).stream())
                        .<Job>map(job -> new Scale(job, workbench.datasets()))
                        .toList();
        };
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
