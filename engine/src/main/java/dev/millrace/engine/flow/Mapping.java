package dev.millrace.engine.flow;

import dev.millrace.sdk.error.UsageException;
import dev.millrace.sdk.schema.DataType;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The names and types that things get in the target.
 *
 * @param into the target's name for the only table
 * @param renames new names for tables and columns
 * @param types declared types for columns
 */
public record Mapping(
        @Nullable String into,
        @Nullable String schema,
        Map<String, String> renames,
        Map<String, DataType> types,
        boolean lowercase) {

    public static final Mapping UNCHANGED = new Mapping(null, null, Map.of(), Map.of(), false);

    /** Reads columns' types as users spell them. */
    public static Map<String, DataType> parseTypes(Map<String, String> spellings) {
        Map<String, DataType> declared = new LinkedHashMap<>();
        spellings.forEach((column, type) -> declared.put(
                column,
                DataType.parse(type)
                        .orElseThrow(() -> new UsageException("--type " + column + ": there is no type " + type
                                + ". Use boolean, int16, int32, int64, float, double, decimal, decimal(P,S), text, text(N), binary,"
                                + " date, time, timestamp, timestamptz, uuid or json."))));
        return declared;
    }

    /** The target's spelling of a name that the user did not choose. */
    public String spell(String name) {
        return lowercase ? name.toLowerCase(Locale.ROOT) : name;
    }
}
