package dev.millrace.bench.job;

import dev.millrace.bench.contest.Command;
import dev.millrace.bench.contest.Contest;
import dev.millrace.bench.contest.Destination;
import dev.millrace.bench.contest.Entrant;
import dev.millrace.bench.data.Dataset;
import dev.millrace.bench.destination.PostgresDatabase;
import dev.millrace.bench.destination.WrittenFile;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;

/** Exports a table. */
public record PostgresToCsv(PostgresDatabase server, Path file) implements Job {
    @Override
    public Contest contest(Dataset dataset) throws IOException, SQLException {
        PostgresDatabase source = PostgresToPostgres.load(server, dataset);
        Destination written = new WrittenFile(file, dataset, dataset.readCsv(file));
        // Millrace flushes the file to disk, so psql's is too.
        Command psql = Psql.transaction(
                source, "\\copy " + Dataset.TABLE + " to '" + file + "' (format csv, header)", "\\! sync " + file);
        return new Contest(
                "PostgreSQL to CSV",
                List.of(
                        Millrace.entrant(
                                source.signIn(Millrace.sync(source.url(), file.toString(), "--table", Dataset.TABLE)),
                                written),
                        new Entrant("psql", "`psql \\copy to`", psql, written, "1.2x, aim 1.6x")));
    }
}
