package dev.millrace.bench.job;

import dev.millrace.bench.contest.Command;
import dev.millrace.bench.contest.Contest;
import dev.millrace.bench.contest.Destination;
import dev.millrace.bench.data.Dataset;
import dev.millrace.bench.data.Datasets;
import dev.millrace.bench.destination.WrittenFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;

/** Writes a workbook or reads it back, with a twentieth of the rows, so that ten times as many still fit in a sheet. */
public record ThroughXlsx(Datasets datasets, Path scratch, boolean writing) implements Job {
    private static final int FRACTION = 20;

    @Override
    public Contest contest(Dataset whole) throws IOException {
        Dataset dataset = datasets.get(whole.shape(), Math.max(1, whole.rows() / FRACTION));
        Path workbook = writing ? scratch.resolve("target.xlsx") : dataset.as("xlsx");
        Path csv = scratch.resolve("target.csv");
        Command write = Millrace.sync(dataset.csv().toString(), workbook.toString());
        Command read = Millrace.sync(workbook.toString(), csv.toString());
        if (!writing && Files.notExists(workbook)) {
            write.run();
        }
        Destination readBack = new WrittenFile(csv, dataset, dataset.readCsv(csv));
        Destination written = new Destination() {
            @Override
            public void reset() throws IOException, SQLException {
                readBack.reset();
                Files.deleteIfExists(workbook);
            }

            @Override
            public void verify() throws IOException, SQLException {
                read.run();
                readBack.verify();
            }
        };
        return new Contest(
                (writing ? "CSV to xlsx" : "xlsx to CSV") + ", 1/" + FRACTION + " of the rows",
                List.of(writing ? Millrace.entrant(write, written) : Millrace.entrant(read, readBack)));
    }
}
