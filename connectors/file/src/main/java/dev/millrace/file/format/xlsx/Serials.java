package dev.millrace.file.format.xlsx;

import java.time.LocalDate;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import org.jspecify.annotations.Nullable;

/** Dates and times as workbooks keep them: days since an epoch, to the millisecond. */
final class Serials {
    static final long MILLIS_PER_DAY = 86_400_000;

    /** The serial of 1970-01-01 in the usual system. */
    static final long UNIX_EPOCH = 25_569;

    /** The usual system counts a 29 February in 1900, and so is a day out before this serial. */
    static final long FIRST_TRUE_DAY = 61;

    static final long LAST_DAY = 2_958_465;

    private static final long DAYS_TO_1904 = 1462;

    private Serials() {}

    /** The standard text of a serial, or null if it is no date or time. */
    static @Nullable String text(double serial, Style style, boolean from1904) {
        if (!(serial >= 0 && serial < LAST_DAY + 1)) {
            return null;
        }
        long millis = Math.round(serial * MILLIS_PER_DAY);
        long days = millis / MILLIS_PER_DAY;
        String clock =
                DateTimeFormatter.ISO_LOCAL_TIME.format(LocalTime.ofNanoOfDay(millis % MILLIS_PER_DAY * 1_000_000));
        if (style == Style.DURATION && days > 0) {
            return (millis / 3_600_000) + clock.substring(2);
        }
        if (days == 0 && (!from1904 || style == Style.TIME || style == Style.DURATION)) {
            return clock;
        }
        long usual = from1904 ? days + DAYS_TO_1904 : days;
        String date = usual == FIRST_TRUE_DAY - 1
                ? "1900-02-29"
                : LocalDate.ofEpochDay(usual - UNIX_EPOCH + (usual < FIRST_TRUE_DAY ? 1 : 0))
                        .toString();
        return style == Style.DATE && millis % MILLIS_PER_DAY == 0 ? date : date + " " + clock;
    }
}
