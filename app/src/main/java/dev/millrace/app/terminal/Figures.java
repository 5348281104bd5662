package dev.millrace.app.terminal;

import java.time.Duration;

/** Numbers and spans of time for people, the same in every locale. */
public final class Figures {
    private Figures() {}

    /** 1,234,567. */
    public static String count(long number) {
        StringBuilder digits = new StringBuilder(Long.toString(number));
        for (int at = digits.length() - 3; at > 0; at -= 3) {
            digits.insert(at, ',');
        }
        return digits.toString();
    }

    /** 1 row, 2 rows. */
    public static String count(long number, String noun) {
        return count(number) + " " + noun + (number == 1 ? "" : "s");
    }

    /** 0.4s, 12s, 3m 05s, 2h 10m, 3d 04h. */
    public static String span(Duration span) {
        if (span.toSeconds() < 10) {
            return span.toSeconds() + "." + span.toMillisPart() / 100 + "s";
        }
        if (span.toMinutes() == 0) {
            return span.toSeconds() + "s";
        }
        if (span.toHours() == 0) {
            return pair(span.toMinutes(), "m", span.toSecondsPart(), "s");
        }
        return span.toDays() == 0
                ? pair(span.toHours(), "h", span.toMinutesPart(), "m")
                : pair(span.toDays(), "d", span.toHoursPart(), "h");
    }

    private static String pair(long large, String largeUnit, int small, String smallUnit) {
        return large + largeUnit + (small < 10 ? " 0" : " ") + small + smallUnit;
    }
}
