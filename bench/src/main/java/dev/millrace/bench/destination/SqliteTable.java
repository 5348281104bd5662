package dev.millrace.bench.destination;

import static dev.millrace.bench.contest.BenchmarkException.expect;

import dev.millrace.bench.contest.BenchmarkException;
import dev.millrace.bench.contest.Command;
import dev.millrace.bench.contest.Destination;
import dev.millrace.bench.data.Dataset;
import dev.millrace.bench.data.Type;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A table in a new SQLite file.
 *
 * @param verbatim whether the tool stores NULL as an empty string and booleans as words, as sqlite3 does
 */
public record SqliteTable(Path file, Dataset dataset, boolean verbatim) implements Destination {
    private static final String COLUMNS = " from pragma_table_info('" + Dataset.TABLE + "')";

    @Override
    public void reset() throws IOException {
        for (String suffix : List.of("", "-journal", "-wal", "-shm")) {
            Files.deleteIfExists(Path.of(file + suffix));
        }
        Command.of("sync").run();
    }

    @Override
    public void verify() throws SQLException {
        try (Session session = new Session(DriverManager.getConnection("jdbc:sqlite:" + file))) {
            expect("journal mode", List.of("delete"), session.list("pragma journal_mode"));
            expect("columns", dataset.declarations(Type::sqlite), session.list("select name || ' ' || type" + COLUMNS));
            expect("primary key", List.of(), session.list("select name" + COLUMNS + " where pk"));
            expect("values", dataset.checksum(), session.checksum(dataset.columns(), this::spell));
        }
    }

    /**
     * The journal and synchronous settings die with the tool's connection, so this watches their effect. With
     * the defaults, every commit flushes the journal at least twice and then the database once.
     */
    @Override
    public void audit(Command command) throws IOException {
        reset();
        Path trace = Path.of(file + ".trace");
        command.under(
                        "strace",
                        "--follow-forks",
                        "--seccomp-bpf",
                        "--decode-fds=path",
                        "--trace=fsync,fdatasync",
                        "--output=" + trace)
                .run();
        String flushes = Files.readAllLines(trace).stream().map(this::flushed).collect(Collectors.joining());
        if (!flushes.matches("(J{2,}D)+")) {
            throw new BenchmarkException("not SQLite's default durability: see the flushes in " + trace);
        }
    }

    private String flushed(String call) {
        if (call.contains(file.getFileName() + "-journal>")) {
            return "J";
        }
        return call.contains(file.getFileName() + ">") ? "D" : "";
    }

    private @Nullable String spell(ResultSet row, int position, Type type) throws SQLException {
        Object value = row.getObject(position);
        if (value == null || (verbatim && value.equals(""))) {
            return null;
        }
        return switch (type) {
            case INTEGER -> stored(value, Number.class).toString();
            case MONEY -> decimal(value, 2);
            case MEASUREMENT -> decimal(value, 6);
            case BOOLEAN -> verbatim ? stored(value, String.class) : truth(value);
            case DATE, TIMESTAMP, UUID, TEXT -> stored(value, String.class);
        };
    }

    /** SQLite keeps 15 digits of a decimal. Any that lie beyond the scale stay, and so spoil the checksum. */
    private static String decimal(Object value, int scale) {
        BigDecimal digits =
                new BigDecimal(stored(value, Number.class).doubleValue(), new MathContext(15)).stripTrailingZeros();
        return digits.setScale(Math.max(scale, digits.scale())).toPlainString();
    }

    private static String truth(Object value) {
        return switch (stored(value, Integer.class)) {
            case 0 -> "false";
            case 1 -> "true";
            default -> value.toString();
        };
    }

    private static <T> T stored(Object value, Class<T> storage) {
        if (!storage.isInstance(value)) {
            throw new BenchmarkException("wrong storage class: " + value + " is not a " + storage.getSimpleName());
        }
        return storage.cast(value);
    }
}
