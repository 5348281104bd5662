package dev.millrace.engine.run;

import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.structure.Caveat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * How the tables that a run creates differ from the source.
 *
 * @param others what the source holds besides tables
 */
public record Caveats(Map<TableName, List<Caveat>> tables, List<Caveat> others) {
    public static final Caveats NONE = new Caveats(Map.of(), List.of());

    Caveats plus(Caveats later) {
        Map<TableName, List<Caveat>> all = new LinkedHashMap<>(tables);
        all.putAll(later.tables);
        return new Caveats(
                all,
                Stream.concat(others.stream(), later.others.stream()).distinct().toList());
    }
}
