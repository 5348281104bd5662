package dev.millrace.sql.mysql.load;

import dev.millrace.sql.jdbc.RefusedException;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** An error or a warning from the server. Either one refuses a row, since a warning means that it was changed or left out. */
public record Complaint(int code, String message) {
    private static final Pattern PLACE = Pattern.compile(" at row (\\d+)$");
    private static final Pattern COLUMN = Pattern.compile("(?<= for column )`.*`\\.`.*`\\.(`.*`)$");
    private static final Set<Integer> KEY_CONFLICTS = Set.of(1062, 1586);
    // Truncation, a row that is too long, a bad value, a missing default or partition, and checks.
    private static final Set<Integer> ABOUT_ROWS = Set.of(1118, 1265, 1364, 1366, 1526, 1644, 3819, 4025);
    // A statement that is unsafe for the log, and deprecations.
    private static final Set<Integer> HARMLESS = Set.of(1592, 1287, 1681);

    public static boolean isAboutARow(int code, String state) {
        return state.startsWith("22") || state.startsWith("23") || ABOUT_ROWS.contains(code);
    }

    boolean isHarmless() {
        return HARMLESS.contains(code);
    }

    public RefusedException refusal(@Nullable Throwable cause) {
        Matcher place = PLACE.matcher(message);
        long row = place.find() ? Long.parseLong(place.group(1)) - 1 : RefusedException.UNKNOWN_ROW;
        // The table that it names is a stage, which means nothing to the user.
        String reason = COLUMN.matcher(place.replaceFirst(""))
                .replaceFirst("$1")
                .replaceFirst("^CONSTRAINT (`.*`) failed for `.*", "check constraint $1 failed");
        return new RefusedException(reason, KEY_CONFLICTS.contains(code), row, cause);
    }
}
