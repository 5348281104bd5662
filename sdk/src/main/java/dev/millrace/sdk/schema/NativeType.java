package dev.millrace.sdk.schema;

import java.io.Serializable;
import java.util.List;

/**
 * A column's type in its own database's words, so that another database of that kind can have the very same one.
 *
 * @param system the kind of database, such as {@code postgres}
 * @param declaration the type as written in CREATE TABLE
 * @param definitions the user-defined types that the declaration needs, each after those that it uses
 */
public record NativeType(String system, String declaration, List<Definition> definitions) implements Serializable {
    public NativeType(String system, String declaration) {
        this(system, declaration, List.of());
    }

    /**
     * How to make one user-defined type.
     *
     * @param statements create the type where it is missing
     * @param extras follow those, such as checks, which the values can do without
     * @param updates bring an older copy of it up to date, such as new labels, and may be repeated
     */
    public record Definition(String name, List<String> statements, List<String> extras, List<String> updates)
            implements Serializable {}
}
