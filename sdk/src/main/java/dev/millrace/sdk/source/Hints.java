package dev.millrace.sdk.source;

import dev.millrace.sdk.schema.Column;
import java.util.List;
import java.util.Set;

/**
 * What the engine knows that may help a source without a catalogue to describe a table.
 *
 * @param target the columns of the target table, under the source's names; none if there is no such table
 * @param named the columns that the user's flags mention, perhaps with a table before them
 */
public record Hints(List<Column> target, Set<String> named) {
    public static final Hints NONE = new Hints(List.of(), Set.of());
}
