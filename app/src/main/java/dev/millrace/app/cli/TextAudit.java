package dev.millrace.app.cli;

import static java.util.stream.Collectors.joining;

import dev.millrace.app.terminal.Figures;
import dev.millrace.app.terminal.Terminal;
import dev.millrace.app.terminal.TextTable;
import dev.millrace.engine.run.TableReport;
import dev.millrace.engine.verify.Differences;
import dev.millrace.engine.verify.Finding;
import dev.millrace.engine.verify.Flaw;
import dev.millrace.engine.verify.Verdict;
import dev.millrace.sdk.state.Mode;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A verification's result for people. */
final class TextAudit {
    private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?");

    private TextAudit() {}

    static void print(Audit audit, PrintWriter out) {
        print(audit.found(), out);
        if (!audit.repaired().isEmpty()) {
            out.println();
            for (TableReport table : audit.repaired()) {
                out.println(Terminal.printable("Repaired " + table.name() + ": "
                        + Figures.count(table.counts().written(), "row") + " written, "
                        + Figures.count(table.counts().deleted()) + " deleted."));
            }
            out.println();
            print(
                    audit.now().stream()
                            .filter(table -> audit.repairOf(table).isPresent())
                            .toList(),
                    out);
        }
        long failed = audit.failures().size();
        long equal = audit.now().stream().filter(Verdict::isEqual).count();
        long different = audit.now().size() - equal - failed;
        out.println(Figures.count(audit.now().size(), "table") + " in " + Figures.span(audit.duration()) + ": "
                + Figures.count(equal) + " equal"
                + (different > 0 ? ", " + Figures.count(different) + " different" : "")
                + (failed > 0 ? ", " + Figures.count(failed) + " failed" : ""));
    }

    private static void print(List<Verdict> verdicts, PrintWriter out) {
        List<Verdict.Compared> compared = verdicts.stream()
                .filter(Verdict.Compared.class::isInstance)
                .map(Verdict.Compared.class::cast)
                .toList();
        List<Flaw> flaws = Stream.of(Flaw.values())
                .filter(flaw -> flaw.compareTo(Flaw.DIFFERING) <= 0
                        || compared.stream().anyMatch(table -> table.rows().count(flaw) > 0))
                .toList();
        TextTable text = new TextTable(Stream.concat(
                        Stream.of("table", "result", "mode", "source", "target"),
                        flaws.stream().map(Flaw::toString))
                .toList());
        verdicts.forEach(verdict -> text.add(
                verdict instanceof Verdict.Compared table ? row(table, flaws) : List.of(verdict.name(), "failed")));
        text.print(out);
        boolean anyDetails = false;
        for (Verdict.Compared table : compared) {
            List<String> lines = details(table);
            if (!lines.isEmpty()) {
                out.println();
                out.println(Terminal.printable(table.name() + ":"));
                lines.forEach(line -> out.println("  " + Terminal.printable(line)));
                anyDetails = true;
            }
        }
        if (anyDetails) {
            out.println();
        }
    }

    private static List<Object> row(Verdict.Compared table, List<Flaw> flaws) {
        Differences rows = table.rows();
        List<Object> cells = new ArrayList<>(List.of(
                table.name(), table.isEqual() ? "equal" : "different", table.mode(), rows.source(), rows.target()));
        flaws.forEach(flaw -> cells.add(rows.count(flaw)));
        return cells;
    }

    private static List<String> details(Verdict.Compared table) {
        Differences rows = table.rows();
        List<String> lines = new ArrayList<>();
        if (!table.exists()) {
            lines.add("The target has no such table.");
        }
        if (!table.missingColumns().isEmpty()) {
            lines.add("Columns that the target lacks: " + String.join(", ", table.missingColumns()));
        }
        if (rows.superseded() > 0) {
            lines.add("The source repeats keys, and the last row of each was compared. Earlier rows: "
                    + Figures.count(rows.superseded()));
        }
        if (rows.ignored() > 0) {
            lines.add("Rows of the target that "
                    + (table.mode() == Mode.MIRROR ? "are outside --where" : "--mode " + table.mode() + " leaves alone")
                    + ", and were not counted: " + Figures.count(rows.ignored()));
        }
        if (!rows.columns().isEmpty()) {
            lines.add(rows.columns().entrySet().stream()
                    .map(column -> column.getKey() + " (" + Figures.count(column.getValue(), "row") + ")")
                    .collect(joining(", ", "Columns that differ: ", "")));
        }
        for (Flaw flaw : Flaw.values()) {
            List<Finding> shown = rows.examples().stream()
                    .filter(example -> example.flaw() == flaw)
                    .toList();
            shown.forEach(example -> describe(example, lines));
            long more =
                    rows.count(flaw) - shown.stream().mapToLong(Finding::copies).sum();
            if (more > 0 && !shown.isEmpty()) {
                lines.add(label(flaw) + "and " + Figures.count(more) + " more; --limit N shows more");
            }
        }
        return lines;
    }

    private static void describe(Finding example, List<String> lines) {
        String indent = " ".repeat(label(example.flaw()).length() + 2);
        StringJoiner row = new StringJoiner(
                ", ",
                label(example.flaw()),
                example.copies() > 1 ? " (" + Figures.count(example.copies(), "row") + ")" : "");
        example.row().forEach((column, value) -> row.add(column + "=" + literal(value)));
        lines.add(row.toString());
        for (Finding.Change change : example.changes()) {
            lines.add(indent + change.column() + ": " + literal(change.source()) + " in the source, "
                    + literal(change.target()) + " in the target");
        }
        if (example.reason() != null) {
            lines.add(indent + example.reason());
        }
    }

    private static String label(Flaw flaw) {
        return String.format(Locale.ROOT, "%-11s", flaw);
    }

    /** Quotes show an empty string and padding, and tell a word from NULL. */
    private static String literal(@Nullable String value) {
        return value == null ? "NULL" : NUMBER.matcher(value).matches() ? value : '"' + value + '"';
    }
}
