package dev.millrace.engine.check;

import dev.millrace.engine.flow.Pick;
import dev.millrace.engine.move.Enough;
import dev.millrace.engine.plan.TablePicker;
import dev.millrace.sdk.batch.Batch;
import dev.millrace.sdk.batch.RawRecord;
import dev.millrace.sdk.change.Capture;
import dev.millrace.sdk.change.Goal;
import dev.millrace.sdk.change.Tracked;
import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.internal.code.CodeLoader;
import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.Table;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.source.Scan;
import dev.millrace.sdk.source.ScanRequest;
import dev.millrace.sdk.source.SchemaChangedException;
import dev.millrace.sdk.source.Selection;
import dev.millrace.sdk.source.Source;
import dev.millrace.sdk.text.TextCodec;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The part of the conformance suite that needs no particular rows. It only reads, and only each table's first rows. */
public final class SourceChecks {
    private static final int MOST_ROWS = 10_000;

    private final Source source;
    private final Consumer<Result> results;

    /**
     * One check's outcome.
     *
     * @param problem what was found, why it matters and what to do; null if it passed
     */
    public record Result(
            String subject, String duty, @Nullable String problem) {}

    /** A table's first rows as text, and the reasons for any that are rejected. */
    private record Sample(List<List<@Nullable String>> rows, List<String> reasons, boolean whole) {}

    public SourceChecks(Source source, Consumer<Result> results) {
        this.source = source;
        this.results = results;
    }

    /** Checks the tables that some names or globs pick, or else all. */
    public void run(List<String> tables) {
        List<Selection> picked = new ArrayList<>();
        check("the source", "lists its tables", () -> {
            picked.addAll(TablePicker.pick(source, Pick.tables(tables), "", notice -> {}));
            return unless(
                    source.tables().equals(source.tables()), "Two listings differ. List the tables in a stable order.");
        });
        // A source may want every table described before it reads one.
        picked.stream()
                .filter(selection ->
                        check(selection.table(), "describes its columns and key", () -> describe(selection)))
                .toList()
                .forEach(this::checkRows);
    }

    /** Checks a capture that keeps nothing in its source, as a harvester's does. */
    public void run(Capture capture, List<String> tables) {
        if (!capture.problems(List.of()).isEmpty()) {
            return;
        }
        for (Selection selection : TablePicker.pick(source, Pick.tables(tables), "", notice -> {})) {
            check(selection.table(), "gives its changes since a position", () -> {
                Table table = source.describe(selection);
                if (table.key().isEmpty()) {
                    return Optional.of(
                            "It has no key, so --changes cannot tell which row has changed. Give a column key=1.");
                }
                List<Tracked> tracked =
                        List.of(new Tracked(table, new ScanRequest(selection, table.columns()), table.key()));
                capture.read(
                        tracked, capture.prepare(tracked, null), new Goal.Present(), new Discarding(table.types()));
                return Optional.empty();
            });
        }
    }

    private Optional<String> describe(Selection selection) {
        Table table = source.describe(selection);
        return unless(
                        !table.columns().isEmpty()
                                && Set.copyOf(table.columnNames()).size()
                                        == table.columns().size(),
                        "It has no columns, or two with one name. Give each its own.")
                .or(() -> unless(table.columnNames().containsAll(table.key()), "Its key names a column that it lacks."))
                .or(
                        () -> unless(
                                table.equals(source.describe(selection)),
                                "Two descriptions differ, so a target's table would keep being altered. Describe it the same each time."));
    }

    private void checkRows(Selection selection) {
        TableName name = selection.table();
        List<Sample> samples = new ArrayList<>();
        if (!check(name, "can be read", () -> {
            samples.add(firstSample(selection));
            return Optional.empty();
        })) {
            return;
        }
        Sample first = samples.get(0);
        Table table = source.describe(selection);
        check(
                name,
                "gives values of its columns' types",
                () -> first.reasons().stream()
                        .findFirst()
                        .map(reason -> first.reasons().size() + " of "
                                + first.rows().size() + " rows would be rejected. The first: " + reason
                                + ". Give values of the declared type, or declare another."));
        if (!table.key().isEmpty()) {
            check(name, "has a key that tells its rows apart", () -> keyProblem(table, first));
        }
        boolean repeatable = check(
                name,
                "gives the same rows when it is read again",
                () -> difference(
                        first,
                        sample(selection, table.columns()),
                        table.columns(),
                        table,
                        "A retry or a second run would lose or change rows. Have each query start from the beginning, and leave out values that change by themselves."));
        if (repeatable && table.columns().size() > 1) {
            List<Column> last = table.columns()
                    .subList(table.columns().size() - 1, table.columns().size());
            check(
                    name,
                    "gives just the columns that it is asked for",
                    () -> difference(
                            first,
                            sample(selection, last),
                            last,
                            table,
                            "--columns would get wrong values. Give them in the order of the query's list."));
        }
        if (repeatable && !first.rows().isEmpty()) {
            check(name, "can be read after a reading was broken off", () -> breakOff(selection, table, first));
        }
    }

    private Optional<String> keyProblem(Table table, Sample sample) {
        Set<List<@Nullable String>> seen = new HashSet<>();
        return project(sample, table.key(), table).stream()
                .filter(key -> key.contains(null) || !seen.add(key))
                .findFirst()
                .map(
                        key -> (key.contains(null)
                                        ? "A key has NULL"
                                        : "The key (" + RawRecord.line(key) + ") is there twice")
                                + ". A sync would refuse that row. Declare the columns that are unique together, or no key.");
    }

    private Optional<String> breakOff(Selection selection, Table table, Sample first) {
        Scan scan = source.scan(new ScanRequest(selection, table.columns()));
        try {
            scan.splits()
                    .forEach(split -> scan.read(split, rows -> {
                        throw new Enough();
                    }));
            return Optional.of(
                    "It went on after its emitter threw, so a failed load would pass for complete. Let the exception through.");
        } catch (Enough expected) {
            return difference(
                    first,
                    sample(selection, table.columns()),
                    table.columns(),
                    table,
                    "Have a query forget whatever was left of the last one.");
        }
    }

    /** Rows may come in any order, and so only whole tables are compared by value. */
    private static Optional<String> difference(
            Sample first, Sample second, List<Column> columns, Table table, String remedy) {
        if (first.rows().size() != second.rows().size()) {
            return Optional.of("It gave " + first.rows().size() + " rows, and then "
                    + second.rows().size() + ". " + remedy);
        }
        Set<List<@Nullable String>> known =
                new HashSet<>(project(first, columns.stream().map(Column::name).toList(), table));
        return second.rows().stream()
                .filter(row -> first.whole() && !known.contains(row))
                .findFirst()
                .map(row -> "It gave (" + RawRecord.line(row) + "), which it had not at first. " + remedy);
    }

    private static List<List<@Nullable String>> project(Sample sample, List<String> names, Table table) {
        int[] places = names.stream().mapToInt(table.columnNames()::indexOf).toArray();
        return sample.rows().stream()
                .map(row -> {
                    List<@Nullable String> some = new ArrayList<>();
                    IntStream.of(places).forEach(place -> some.add(row.get(place)));
                    return some;
                })
                .toList();
    }

    private Sample firstSample(Selection selection) {
        try {
            return sample(selection, source.describe(selection).columns());
        } catch (SchemaChangedException outgrown) {
            return sample(selection, source.describe(selection).columns());
        }
    }

    private Sample sample(Selection selection, List<Column> columns) {
        List<List<@Nullable String>> rows = new ArrayList<>();
        List<String> reasons = new ArrayList<>();
        Scan scan = source.scan(new ScanRequest(selection, columns));
        try {
            scan.splits()
                    .forEach(split -> scan.read(split, emitted -> {
                        Batch batch = (Batch) emitted;
                        for (int row = 0; row < batch.size(); row++) {
                            if (rows.size() == MOST_ROWS) {
                                throw new Enough();
                            }
                            rows.add(TextCodec.texts(batch, row));
                            Optional.ofNullable(batch.rejections().get(row))
                                    .ifPresent(why -> reasons.add(why.reason()));
                        }
                    }));
            return new Sample(rows, reasons, true);
        } catch (Enough expected) {
            return new Sample(rows, reasons, false);
        }
    }

    private boolean check(Object subject, String duty, Supplier<Optional<String>> problem) {
        String found;
        try {
            found = problem.get().orElse(null);
        } catch (MillraceException failure) {
            found = failure.getMessage();
        } catch (CancellationException stopped) {
            found = "It was left behind after an earlier failure. Mend that first.";
        } catch (RuntimeException thrown) {
            found = "It threw " + CodeLoader.describe(thrown, name -> !name.matches("(java|jdk|dev\\.millrace)\\..*"))
                    + ".";
        }
        results.accept(new Result(subject.toString(), duty, found));
        return found == null;
    }

    private static Optional<String> unless(boolean fine, String problem) {
        return fine ? Optional.empty() : Optional.of(problem);
    }
}
