package dev.millrace.sql.structure;

import dev.millrace.sdk.structure.Default;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Recognises the defaults that mean the same everywhere, in the spellings that catalogues give. */
public final class Defaults {
    private static final Pattern STRING = Pattern.compile("'((?:[^']++|'')*+)'");
    private static final Pattern NUMBER = Pattern.compile("[+-]?(\\d+\\.?\\d*|\\.\\d+)(e[+-]?\\d+)?");
    private static final Pattern BYTES = Pattern.compile("x'(\\p{XDigit}*)'");

    private Defaults() {}

    /**
     * A column's default, unless it is NULL.
     *
     * @param plain the expression with standard strings and without casts
     * @param own the expression as it follows DEFAULT in its own database
     */
    public static Optional<Default> parse(String plain, String own) {
        String bare = plain.strip();
        while (bare.startsWith("(") && bare.endsWith(")")) {
            bare = bare.substring(1, bare.length() - 1).strip();
        }
        Matcher string = STRING.matcher(bare);
        String word = bare.toLowerCase(Locale.ROOT);
        Matcher bytes = BYTES.matcher(word);
        String literal;
        if (string.matches()) {
            literal = string.group(1).replace("''", "'");
        } else if (bytes.matches()) {
            literal = "\\x" + bytes.group(1);
        } else if (word.equals("true") || word.equals("false")) {
            literal = word.equals("true") ? "1" : "0";
        } else if (NUMBER.matcher(word).matches()) {
            literal = word;
        } else {
            return word.equals("null") ? Optional.empty() : Optional.of(new Default(function(word), "", own));
        }
        return Optional.of(new Default(Default.Form.LITERAL, literal, own));
    }

    private static Default.Form function(String call) {
        return switch (call.replaceFirst("\\(\\d?\\)$", "")) {
            case "current_date", "curdate" -> Default.Form.CURRENT_DATE;
            case "current_time", "curtime", "localtime" -> Default.Form.CURRENT_TIME;
            case "current_timestamp",
                    "localtimestamp",
                    "now",
                    "datetime('now', 'localtime')",
                    "datetime('now','localtime')",
                    "transaction_timestamp",
                    "statement_timestamp",
                    "clock_timestamp" -> Default.Form.CURRENT_TIMESTAMP;
            case "utc_date", "date('now')" -> Default.Form.UTC_DATE;
            case "utc_time", "time('now')" -> Default.Form.UTC_TIME;
            case "utc_timestamp", "datetime('now')" -> Default.Form.UTC_TIMESTAMP;
            case "gen_random_uuid", "uuid_generate_v4", "uuid", "uuid_v4" -> Default.Form.RANDOM_UUID;
            default -> Default.Form.EXPRESSION;
        };
    }
}
