package dev.millrace.sdk.connector;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A source or target as the user wrote it.
 *
 * @param text may hold a password, so show {@link #toString} instead
 */
public record Endpoint(String text) {
    // One letter is a Windows drive, not a scheme.
    private static final Pattern SCHEME = Pattern.compile("([A-Za-z][A-Za-z0-9+]+):.*", Pattern.DOTALL);
    private static final Pattern USER_PASSWORD = Pattern.compile("(:/+[^:/]*:|^[^:/]*:(?!/)).*@", Pattern.DOTALL);
    private static final Pattern PASSWORD_PARAMETER = Pattern.compile("(?i)(password=)[^&]*");

    /** The lower-case part before the colon, or empty for a plain path. */
    public String scheme() {
        Matcher match = SCHEME.matcher(text);
        return match.matches() ? match.group(1).toLowerCase(Locale.ROOT) : "";
    }

    /** Whether it is standard input or output. */
    public boolean isStandardStream() {
        return text.equals("-");
    }

    /** The text with passwords hidden. */
    @Override
    public String toString() {
        String hidden = PASSWORD_PARAMETER.matcher(text).replaceAll("$1***");
        return USER_PASSWORD.matcher(hidden).replaceFirst("$1***@");
    }
}
