package dev.millrace.sdk.target;

import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.structure.Caveat;
import java.util.List;
import java.util.Map;

/**
 * What a target expects of some loads, without having begun them.
 *
 * @param statements the definitions that they would run, in order, under the tables' own names
 * @param caveats what it knows that it would not carry, by table
 * @param problems sentences on what would make them fail
 * @param warnings sentences on what may cost rows or time
 */
public record Forecast(
        List<String> statements, Map<TableName, List<Caveat>> caveats, List<String> problems, List<String> warnings) {
    public static final Forecast CLEAR = new Forecast(List.of(), Map.of(), List.of(), List.of());
}
