package dev.millrace.sdk.connector;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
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

    private static final String SECRET_NAME =
            "[\\w. -]*(?:password|passwd|pwd|secret|token|(?:api|access|private|account|encryption|crypt)_?key)[\\w. ]*=";

    // Drivers end a setting with the character that began it. In each form the secret is the only group.
    private static final List<String> JDBC_SECRETS = List.of(
            "[?&]" + SECRET_NAME + "([^&]*)",
            "[;:]" + SECRET_NAME + "( *\\{(?:[^}]|}})*+}|[^;]*)",
            "[,/]" + SECRET_NAME + "('[^']*'|[^,]*)",
            "\\(" + SECRET_NAME + "([^)]*)",
            "^[^/]*//[^:/@;?]*:(?!\\d+[;/?,])(.*)@",
            "^jdbc:(?:(?!file:)[\\w-]+:)+[\\w\"][^:/@;]*/(.*)@");

    /** The lower-case part before the colon, or empty for a plain path. */
    public String scheme() {
        Matcher match = SCHEME.matcher(text);
        return match.matches() ? match.group(1).toLowerCase(Locale.ROOT) : "";
    }

    /** Undoes the escapes in a part of a URL. A plus is itself, and so is a percent sign that starts no escape. */
    public static String decode(String part) {
        return URLDecoder.decode(part.replaceAll("%(?!\\p{XDigit}{2})", "%25").replace("+", "%2B"), UTF_8);
    }

    /** Whether it is standard input or output. */
    public boolean isStandardStream() {
        return text.equals("-");
    }

    /** The text with passwords hidden. */
    @Override
    public String toString() {
        if (scheme().equals("jdbc")) {
            return hideJdbcSecrets(secret -> {});
        }
        String hidden = PASSWORD_PARAMETER.matcher(text).replaceAll("$1***");
        return USER_PASSWORD.matcher(hidden).replaceFirst("$1***@");
    }

    /** The text of a JDBC URL with {@code ***} for each secret, of which {@code found} is told. */
    public String hideJdbcSecrets(Consumer<String> found) {
        String hidden = text;
        for (String form : JDBC_SECRETS) {
            hidden = Pattern.compile("(?is)" + form).matcher(hidden).replaceAll(match -> {
                found.accept(match.group(1));
                String whole = match.group();
                return Matcher.quoteReplacement(whole.substring(0, match.start(1) - match.start()) + "***"
                        + whole.substring(match.end(1) - match.start()));
            });
        }
        return hidden;
    }
}
