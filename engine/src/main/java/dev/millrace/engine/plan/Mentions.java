package dev.millrace.engine.plan;

import java.util.List;
import java.util.regex.Pattern;

/** Finds names in SQL without parsing it, and errs on the side of finding them. */
public final class Mentions {
    private Mentions() {}

    /** Those of some names that stand in the SQL, outside its strings and comments. */
    public static List<String> in(String sql, List<String> names) {
        if (names.isEmpty() || sql.isEmpty()) {
            return List.of();
        }
        String code = sql.replaceAll("((?:\"[^\"]*\")+)|'[^']*'|--.*", "$1 ").replace("\"\"", "\"");
        return names.stream()
                .filter(name -> Pattern.compile("(?iU)(?<!\\w)" + Pattern.quote(name) + "(?!\\w)")
                        .matcher(code)
                        .find())
                .toList();
    }
}
