package dev.millrace.acceptance.plot;

import static java.util.Objects.requireNonNull;

import dev.millrace.acceptance.rig.Stage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A command that loads a table and ends, given a new edition of the rows each time. A reader must see one edition or the next. */
final class Load implements Plot {
    private static final String UNPACKED =
            "(SELECT id, (document -> 'amount' ->> 'n')::int AS n, document ->> 'padding' FROM items) items";

    private final Random random;
    private final String mode;
    private final Items items;
    private final String relation;
    private final @Nullable Path targetFile;
    private final Stage.@Nullable End target;
    private final List<String> command = new ArrayList<>(List.of("sync", "--max-rate=40000"));

    private List<String> whole = List.of();
    private List<String> before = List.of();
    private List<String> after = List.of();

    /** Besides a database, it writes a {@code csv} file. A harvest goes to PostgreSQL. */
    Load(Stage stage, Random random, String from, String to, String mode) throws IOException {
        this.random = random;
        this.mode = mode;
        items = new Items(stage, from);
        relation = from.equals("harvest") ? UNPACKED : "items";
        targetFile = to.equals("csv") ? stage.file("items.csv") : null;
        target = targetFile == null ? stage.target(to) : null;
        command.addAll(items.arguments());
        command.addAll(List.of(target == null ? String.valueOf(targetFile) : target.endpoint(), "--mode=" + mode));
        if (!mode.equals("append") && target != null) {
            command.add("--key=id");
        }
    }

    @Override
    public List<List<String>> commands() {
        return List.of(command);
    }

    /** Now and then the target is new. */
    @Override
    public void stir() throws IOException {

        before = after;
        if (target != null && random.nextInt(4) == 0 && !mode.equals("append")) {
            target.database().execute("DROP TABLE IF EXISTS items");
            before = List.of();
        }
        List<String> rows = items.revise();
        Map<String, String> merged = new HashMap<>();
        Stream.concat(before.stream(), rows.stream())
                .forEach(row -> merged.put(row.substring(0, row.indexOf('|')), row));
        after = switch (mode) {
            case "append" -> Stream.concat(before.stream(), rows.stream()).toList();
            case "merge" -> List.copyOf(merged.values());
            default -> rows;
        };
        whole = List.of(sums(before), sums(after));
    }

    @Override
    public String glance() {
        String sums = target == null
                ? sums(actual())
                : target.database().row("SELECT count(*), coalesce(sum(n), 0) FROM " + relation);
        if (!whole.contains(sums)) {
            throw new AssertionError("A reader saw the count and sum " + sums + ", and not one of " + whole);
        }
        return sums;
    }

    @Override
    public List<String> expected() {
        return after;
    }

    @Override
    public List<String> actual() {
        return target != null
                ? target.database().rows("SELECT * FROM " + relation)
                : Plots.lines(requireNonNull(targetFile)).stream()
                        .skip(1)
                        .map(line -> line.replace(',', '|'))
                        .toList();
    }

    private static String sums(List<String> rows) {
        return rows.size() + "|"
                + rows.stream()
                        .mapToLong(row -> Long.parseLong(row, row.indexOf('|') + 1, row.lastIndexOf('|'), 10))
                        .sum();
    }
}
