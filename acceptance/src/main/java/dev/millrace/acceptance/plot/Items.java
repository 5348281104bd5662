package dev.millrace.acceptance.plot;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.millrace.acceptance.rig.Stage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The table that a {@link Load} reads, wherever it is kept. In each edition a tenth of the rows go, others come back, and half change. */
final class Items {
    private static final int ROWS = 12_000;
    private static final String PADDING = "x".repeat(200);
    private static final String MODEL = """
            name: items
            root:
              source: '%s'
              table: items
              columns: [id, padding]
              children:
                - {name: amount, table: items, relation: {id: id}, columns: [n], single: true}
            """;

    private final Path file;
    private final Stage.@Nullable End end;
    private final List<String> arguments;
    private int edition;

    /** Takes a database, {@code csv}, {@code harvester}, {@code router}, or {@code harvest} for documents from PostgreSQL. */
    Items(Stage stage, String kind) throws IOException {
        file = stage.note("items.csv");
        end = kind.matches("csv|harvester|router") ? null : stage.source(kind.equals("harvest") ? "postgres" : kind);
        arguments = switch (kind) {
            case "csv" -> List.of(file.toString());
            case "harvester" -> List.of("code:" + Plots.copy("Items.java", stage), "--from=connection=" + file);
            case "router" -> List.of(stage.routed(Plots.copy("Items.java", stage)), "--from=connection=" + file);
            case "harvest" ->
                List.of("harvest:"
                        + Files.writeString(
                                stage.note("items.yaml"),
                                MODEL.formatted(requireNonNull(end).endpoint())));
            default -> List.of(requireNonNull(end).endpoint(), "--table=items");
        };
        if (end != null) {
            end.database()
                    .execute(
                            "CREATE TABLE items (id int PRIMARY KEY, n int, padding text); CREATE TABLE numbers (id int);"
                                    + IntStream.range(0, ROWS)
                                            .mapToObj(id -> "(" + id + ")")
                                            .collect(joining(",", "INSERT INTO numbers VALUES ", "")));
        }
    }

    /** The source and its flags. */
    List<String> arguments() {
        return arguments;
    }

    /** Stores the next edition, and returns its rows. */
    List<String> revise() throws IOException {
        edition++;
        List<String> rows = IntStream.range(0, ROWS)
                .filter(id -> (id + edition) % 10 != 0)
                .mapToObj(id -> id + "|" + (id % 2 * edition) + "|" + PADDING)
                .toList();
        if (end == null) {
            Files.writeString(file, "id,n,padding\n" + String.join("\n", rows).replace('|', ',') + "\n");
        } else {
            end.database()
                    .execute(
                            "DELETE FROM items; INSERT INTO items SELECT id, id %% 2 * %d, '%s' FROM numbers WHERE (id + %d) %% 10 <> 0"
                                    .formatted(edition, PADDING, edition));
        }
        return rows;
    }
}
