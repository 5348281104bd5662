package dev.millrace.app.cli;

import dev.millrace.engine.flow.Mapping;
import dev.millrace.engine.flow.Pick;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that say what to read and what its columns become. */
final class PickFlags {
    @Option(
            names = "--table",
            paramLabel = "NAME|GLOB",
            description = "A table or view to read; repeat for more. Default: all tables.")
    List<String> tables = new ArrayList<>();

    @Option(names = "--exclude", paramLabel = "GLOB", description = "Tables to leave out.")
    List<String> excludedTables = new ArrayList<>();

    @Option(names = "--query", paramLabel = "SQL", description = "Read a query's result instead of tables.")
    @Nullable
    String query;

    @Option(
            names = "--where",
            paramLabel = "CONDITION",
            description = "Read only these rows. A mirror deletes only among them.")
    @Nullable
    String where;

    @Option(
            names = "--columns",
            split = ",",
            hideParamSyntax = true,
            paramLabel = "A,B",
            description = "Read only these columns.")
    List<String> columns = new ArrayList<>();

    @Option(
            names = "--exclude-columns",
            split = ",",
            hideParamSyntax = true,
            paramLabel = "A,B",
            description = "Columns to leave out.")
    List<String> excludedColumns = new ArrayList<>();

    @Option(names = "--rename", paramLabel = "OLD=NEW", description = "Rename a column or a table.")
    Map<String, String> renames = new LinkedHashMap<>();

    @Option(
            names = "--type",
            paramLabel = "COLUMN=TYPE",
            description = "Declare a column's type, such as text, int64 or decimal(10,2).")
    Map<String, String> types = new LinkedHashMap<>();

    @Option(names = "--lowercase", description = "Write names in lower case.")
    boolean lowercase;

    Pick pick() {
        return new Pick(tables, excludedTables, query, where, names(columns), names(excludedColumns));
    }

    Mapping mapping(@Nullable String into, @Nullable String schema) {
        return new Mapping(into, schema, renames, Mapping.parseTypes(types), lowercase);
    }

    /** People put a space after a comma. */
    static List<String> names(List<String> listed) {
        return listed.stream().map(String::strip).toList();
    }
}
