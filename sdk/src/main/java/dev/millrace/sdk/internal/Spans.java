package dev.millrace.sdk.internal;

import dev.millrace.sdk.error.UsageException;
import java.time.Duration;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Lengths of time as users type them. */
public final class Spans {
    private static final Pattern FORM = Pattern.compile("([1-9]\\d{0,8})(ms|s|m|h|d)?");

    private Spans() {}

    public static boolean isSpan(String text) {
        return FORM.matcher(text).matches();
    }

    public static Duration parse(String flag, String text) {
        Matcher match = FORM.matcher(text);
        if (!match.matches()) {
            throw new UsageException(flag + " must be a time such as 500ms, 5s, 2m or 1h, not \"" + text + "\".");
        }
        long amount = Long.parseLong(match.group(1));
        return switch (Objects.toString(match.group(2), "s")) {
            case "ms" -> Duration.ofMillis(amount);
            case "m" -> Duration.ofMinutes(amount);
            case "d" -> Duration.ofDays(amount);
            case "h" -> Duration.ofHours(amount);
            default -> Duration.ofSeconds(amount);
        };
    }

    /** As it would be typed. */
    public static String format(Duration span) {
        long millis = span.toMillis();
        return millis % 3_600_000 == 0
                ? span.toHours() + "h"
                : millis % 60_000 == 0
                        ? span.toMinutes() + "m"
                        : millis % 1000 == 0 ? span.toSeconds() + "s" : millis + "ms";
    }
}
