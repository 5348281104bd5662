package dev.millrace.engine.plan;

import static java.util.stream.Collectors.joining;

import dev.millrace.engine.flow.Pick;
import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.error.UsageException;
import dev.millrace.sdk.internal.Suggestions;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.source.Selection;
import dev.millrace.sdk.source.Source;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Turns the user's table names and globs into selections. */
public final class TablePicker {
    private TablePicker() {}

    /** What to read from the source, in the source's order. */
    public static List<Selection> pick(Source source, Pick pick, String targetSystem, Consumer<String> notices) {
        if (!source.traits().sql() && (pick.query() != null || pick.where() != null)) {
            throw new UsageException("--query and --where need a SQL source. Load the rows into a database first, "
                    + "such as sqlite:scratch.db, and filter them from there.");
        }
        if (pick.query() != null) {
            String query = pick.query().replaceFirst(";\\s*$", "");
            return List.of(new Selection(TableName.of("query"), query, pick.where(), targetSystem));
        }
        List<Source.Entry> entries = source.tables();
        Set<TableName> chosen = new HashSet<>();
        if (pick.tables().isEmpty()) {
            entries.stream().filter(entry -> !entry.byNameOnly()).forEach(entry -> chosen.add(entry.name()));
        }
        for (String pattern : pick.tables()) {
            chosen.addAll(required(pattern, entries));
        }
        for (String pattern : pick.excludedTables()) {
            List<TableName> excluded = isGlob(pattern) ? matches(pattern, entries) : required(pattern, entries);
            if (excluded.isEmpty()) {
                notices.accept("--exclude " + pattern + " matches no table.");
            }
            excluded.forEach(chosen::remove);
        }
        if (chosen.isEmpty()) {
            throw new UsageException(
                    pick.excludedTables().isEmpty()
                            ? "The source has no tables. Check the endpoint; a view needs --table NAME."
                            : "--exclude leaves no table to copy.");
        }
        return entries.stream()
                .filter(entry -> chosen.contains(entry.name()))
                .map(entry -> new Selection(entry.name(), null, pick.where(), targetSystem))
                .toList();
    }

    /** Whether a user's spelling is exactly this table's name, with or without its schema. */
    static boolean names(String spelling, TableName table) {
        return spelling.equals(table.name()) || spelling.equals(qualified(table));
    }

    private static List<TableName> required(String pattern, List<Source.Entry> entries) {
        List<TableName> found = matches(pattern, entries);
        if (found.isEmpty()) {
            List<String> names =
                    entries.stream().map(entry -> entry.name().toString()).toList();
            throw new MillraceException("The source has no table " + pattern + ". "
                    + (pattern.contains(",")
                            ? "Repeat the flag for each table."
                            : Suggestions.forUnknown(pattern, names)));
        }
        if (found.size() > 1 && !isGlob(pattern)) {
            throw new UsageException("The name " + pattern + " fits several tables. Write one of: "
                    + found.stream().map(TablePicker::qualified).collect(joining(", ")) + ".");
        }
        return found;
    }

    /** The tables that fit the strictest reading of the pattern that fits any. */
    private static List<TableName> matches(String pattern, List<Source.Entry> entries) {
        Pattern glob = glob(pattern);
        List<Predicate<Source.Entry>> readings = List.of(
                entry -> pattern.equals(entry.name().toString()),
                entry -> names(pattern, entry.name()),
                entry -> pattern.equalsIgnoreCase(entry.name().name())
                        || pattern.equalsIgnoreCase(qualified(entry.name())),
                entry -> !entry.byNameOnly()
                        && (glob.matcher(entry.name().name()).matches()
                                || (pattern.contains(".")
                                        && glob.matcher(qualified(entry.name())).matches())));
        return readings.stream()
                .map(reading ->
                        entries.stream().filter(reading).map(Source.Entry::name).toList())
                .filter(found -> !found.isEmpty())
                .findFirst()
                .orElse(List.of());
    }

    private static boolean isGlob(String pattern) {
        return pattern.contains("*") || pattern.contains("?");
    }

    private static Pattern glob(String pattern) {
        String quoted = Pattern.quote(pattern).replace("*", "\\E.*\\Q").replace("?", "\\E.\\Q");
        return Pattern.compile(quoted, Pattern.DOTALL);
    }

    private static String qualified(TableName table) {
        return table.schema().isEmpty() ? table.name() : table.schema() + "." + table.name();
    }
}
