package dev.millrace.engine.plan;

import dev.millrace.engine.flow.Mapping;
import dev.millrace.sdk.error.UsageException;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.source.Selection;
import dev.millrace.sdk.target.Target;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Names tables in the target, and refuses names that it would cut short or confuse. */
final class TargetNames {
    private final Mapping mapping;
    private final Target target;
    private final boolean feed;
    private final Target.Traits traits;

    /** Only a {@code feed} has other tables beside the one that goes {@code --into} a table. */
    TargetNames(Mapping mapping, Target target, boolean feed) {
        this.feed = feed;
        this.mapping = mapping;
        this.target = target;
        this.traits = target.traits();
    }

    /** The target's name for each selection, in order. */
    List<TableName> of(List<Selection> selections, boolean sameSystem, Consumer<String> notices, Problems problems) {
        Optional<TableName> only = target.onlyTable();
        if (selections.size() > 1 && (only.isPresent() || mapping.into() != null)) {
            throw new UsageException((only.isPresent() ? "The target holds" : "--into names") + " one table, but "
                    + selections.size() + " are selected. Pick one with --table"
                    + (only.isPresent() ? ", or name a folder as the target." : ", or use --rename OLD=NEW."));
        }
        if (mapping.schema() != null && traits.defaultSchema().isEmpty()) {
            throw new UsageException("--schema does not apply: the target has no schemas.");
        }
        if (only.isPresent()) {
            return List.of(only.get());
        }
        if (selections.get(0).query() != null && mapping.into() == null) {
            throw new UsageException("--query needs --into NAME, the table for its rows.");
        }
        List<TableName> plain =
                selections.stream().map(each -> name(each.table(), sameSystem)).toList();
        Map<String, Long> uses = plain.stream().collect(Collectors.groupingBy(this::folded, Collectors.counting()));
        List<TableName> names = new ArrayList<>();
        for (int index = 0; index < plain.size(); index++) {
            TableName source = selections.get(index).table();
            TableName name = plain.get(index);
            if (uses.getOrDefault(folded(name), 0L) > 1
                    && !source.toString().equals(source.name())
                    && chosen(source) == null) {
                name = new TableName(name.schema(), mapping.spell(source.schema() + "_" + source.name()));
                notices.accept("Table " + source + " becomes " + name + ", because another table has its name.");
            }
            check("table", name.name(), problems);
            names.add(name);
        }
        requireDistinct("tables", names.stream().map(TableName::toString).toList(), problems);
        return names;
    }

    void checkColumns(TableName table, List<String> columns, Problems problems) {
        columns.forEach(column -> check("column", column, problems));
        requireDistinct("columns of " + table, columns, problems);
    }

    private TableName name(TableName source, boolean sameSystem) {
        String schema =
                sameSystem && !source.schema().isEmpty() ? mapping.spell(source.schema()) : traits.defaultSchema();
        String chosen = chosen(source);
        return new TableName(
                mapping.schema() == null ? schema : mapping.schema(),
                chosen == null ? mapping.spell(source.name()) : chosen);
    }

    /** A rename may be meant for a column that is called like its table. */
    private @Nullable String chosen(TableName source) {
        if (mapping.into() != null && !feed) {
            return mapping.into();
        }
        for (Map.Entry<String, String> rename : mapping.renames().entrySet()) {
            if (TablePicker.names(rename.getKey(), source)) {
                return rename.getValue();
            }
        }
        return mapping.into();
    }

    private void check(String what, String name, Problems problems) {
        String problem = null;
        if (name.isEmpty() || name.indexOf(0) >= 0) {
            problem = "is empty or holds a NUL character";
        } else if (name.startsWith(TableName.RESERVED_PREFIX)) {
            problem = "starts with " + TableName.RESERVED_PREFIX + ", which is reserved";
        } else if (!traits.holds(name)) {
            problem = "is longer than the target's limit of "
                    + (traits.maxNameCharacters() < traits.maxNameBytes()
                            ? traits.maxNameCharacters() + " characters"
                            : traits.maxNameBytes() + " bytes");
        }
        if (problem != null) {
            problems.add(new UsageException(
                    "The " + what + " name \"" + name + "\" " + problem + ". Give it another with --rename OLD=NEW."));
        }
    }

    private void requireDistinct(String what, List<String> names, Problems problems) {
        Map<String, String> seen = new HashMap<>();
        for (String name : names) {
            String earlier = seen.put(folded(name), name);
            if (earlier != null) {
                problems.add(new UsageException("Two " + what + ", \"" + earlier + "\" and \"" + name
                        + "\", would have one name in the target. Give one another with --rename OLD=NEW."));
            }
        }
    }

    private String folded(Object name) {
        return traits.fold(name.toString());
    }
}
