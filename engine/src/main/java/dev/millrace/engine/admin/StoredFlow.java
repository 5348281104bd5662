package dev.millrace.engine.admin;

import dev.millrace.engine.stream.Bookmark;
import dev.millrace.sdk.error.UsageException;
import dev.millrace.sdk.internal.Suggestions;
import dev.millrace.sdk.state.TableState;
import dev.millrace.sdk.target.Target;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What a target remembers of one flow.
 *
 * @param changes the state that holds its {@link Bookmark}; null unless it has ever followed changes
 */
public record StoredFlow(
        String name, List<TableState> tables, @Nullable TableState changes) {
    /** Every flow that has written to a target. */
    public static List<StoredFlow> all(Target target) {
        Map<String, List<TableState>> byFlow = target.state().tables().stream()
                .filter(state -> target.onlyTable().map(state.table()::equals).orElse(true))
                .collect(Collectors.groupingBy(TableState::flow, LinkedHashMap::new, Collectors.toList()));
        return byFlow.entrySet().stream()
                .map(flow -> new StoredFlow(
                        flow.getKey(),
                        flow.getValue().stream()
                                .filter(state -> !Bookmark.isPlace(state.table()))
                                .toList(),
                        flow.getValue().stream()
                                .filter(state -> Bookmark.isPlace(state.table()))
                                .findFirst()
                                .orElse(null)))
                .toList();
    }

    public static Optional<StoredFlow> find(Target target, String name) {
        return all(target).stream().filter(flow -> flow.name.equals(name)).findFirst();
    }

    public Optional<Bookmark> bookmark() {
        return Optional.ofNullable(changes).flatMap(Bookmark::of);
    }

    /** One of its tables, by its name in the target. */
    public TableState table(String typed) {
        return tables.stream()
                .filter(state -> typed.equals(state.table().toString())
                        || typed.equals(
                                state.table().schema() + "." + state.table().name()))
                .findFirst()
                .orElseThrow(() -> new UsageException("The flow has no table " + typed + ". "
                        + Suggestions.forUnknown(
                                typed,
                                tables.stream()
                                        .map(state -> state.table().toString())
                                        .toList())));
    }
}
