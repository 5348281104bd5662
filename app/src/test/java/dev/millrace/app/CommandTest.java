package dev.millrace.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.app.cli.Millrace;
import dev.millrace.app.terminal.Terminal;
import dev.millrace.testkit.scratch.ScratchDatabase;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;

/** The base of tests that use Millrace as its users do, through the command line. */
abstract class CommandTest {
    @TempDir
    Path folder;

    /** The databases that most behaviour is tested on. */
    enum Engine {
        POSTGRES,
        MARIADB,
        SQLITE
    }

    record Result(int status, String out, String err) {
        Result exits(int expected) {
            assertThat(status).as("the exit status, after%n%s%s", out, err).isEqualTo(expected);
            return this;
        }

        Result says(String... parts) {
            assertThat(err).contains(parts);
            return this;
        }

        /** Checks the totals in a JSON summary. */
        Result counts(long read, long written, long deleted, long skipped, long rejected) {
            exits(rejected > 0 ? 3 : 0);
            assertThat(Stream.of("read", "written", "deleted", "skipped", "rejected")
                            .map(this::total))
                    .as("read, written, deleted, skipped and rejected, after%n%s", err)
                    .containsExactly(read, written, deleted, skipped, rejected);
            return this;
        }

        long total(String name) {
            return Pattern.compile("\"" + name + "\":(\\d+)")
                    .matcher(out)
                    .results()
                    .mapToLong(match -> Long.parseLong(match.group(1)))
                    .sum();
        }
    }

    static Result run(Object... arguments) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        StringWriter err = new StringWriter();
        int status = Millrace.execute(
                new Terminal(out, err, 0),
                Stream.of(arguments).map(Object::toString).toArray(String[]::new));
        return new Result(status, out.toString(UTF_8), err.toString());
    }

    static Result sync(Object... arguments) {
        return run(
                Stream.concat(Stream.of("sync", "--json"), Stream.of(arguments)).toArray());
    }

    ScratchDatabase database(Engine engine) {
        return switch (engine) {
            case POSTGRES -> ScratchDatabase.postgres();
            case MARIADB -> ScratchDatabase.mariadb();
            case SQLITE -> ScratchDatabase.sqlite(folder.resolve(UUID.randomUUID() + ".db"));
        };
    }

    /** Writes a file, with a line end after each line. */
    Path file(String name, String... lines) {
        return file(name, Stream.of(lines));
    }

    Path file(String name, Stream<String> lines) {
        try {
            return Files.write(folder.resolve(name), (Iterable<String>) lines.toList());
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** Writes a header, and then a line for each number from 1. */
    Path file(String name, String header, int rows, IntFunction<String> line) {
        return file(
                name,
                Stream.concat(Stream.of(header), IntStream.rangeClosed(1, rows).mapToObj(line)));
    }
}
