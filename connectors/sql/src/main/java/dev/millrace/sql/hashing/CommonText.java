package dev.millrace.sql.hashing;

import static java.util.stream.Collectors.joining;

import dev.millrace.sdk.schema.DataType;
import dev.millrace.sdk.schema.Kind;
import java.util.List;

/**
 * One column in the text that databases of different kinds hash alike. A row's text is the salt and then each value, with
 * commas between them and nothing for NULL, in UTF-8.
 *
 * <p>Two different values must never have one text. The reverse only costs time: a row that two databases spell
 * differently is fetched, and then compared by value.
 *
 * @param form how values are spelled; one of the names that this class gives
 * @param sql an expression for that spelling, which is NULL for NULL
 */
public record CommonText(String form, String sql) {
    /** The count of its bytes, a colon, and the text as a scan would read it. */
    public static final String TEXT = "text";
    /** An x, and lower-case hex digits. */
    public static final String BYTES = "bytes";
    /** The shortest digits that read back as the same double. */
    public static final String DOUBLE = "double";
    /** Those of the double that it equals. */
    public static final String FLOAT = "float";
    /** As in ISO 8601. */
    public static final String DATE = "date";
    /** With seconds, and a fraction that does not end in zero. */
    public static final String TIME = "time";
    /** A date, a space and a time. */
    public static final String TIMESTAMP = "timestamp";
    /** The timestamp in UTC. */
    public static final String INSTANT = "instant";

    /** Plain digits with all the places of the type's scale. Booleans are 0 and 1. */
    public static String number(DataType type) {
        return "number with scale " + (type.kind() == Kind.DECIMAL ? type.scale() : 0);
    }

    public static String scheme(List<CommonText> columns) {
        return columns.stream().map(CommonText::form).collect(joining("\n"));
    }
}
