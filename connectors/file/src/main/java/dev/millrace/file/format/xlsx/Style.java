package dev.millrace.file.format.xlsx;

import java.util.Locale;

/** What a cell's number format says that its number is. */
enum Style {
    NUMBER,
    DATE,
    TIME,
    TIMESTAMP,
    DURATION;

    /** The style of a format that workbooks refer to by number alone. */
    static Style builtIn(int id) {
        if ((id >= 14 && id <= 17) || (id >= 27 && id <= 31) || (id >= 34 && id <= 36) || (id >= 50 && id <= 58)) {
            return DATE;
        }
        if ((id >= 18 && id <= 21) || id == 32 || id == 33 || id == 45 || id == 47) {
            return TIME;
        }
        return id == 22 ? TIMESTAMP : id == 46 ? DURATION : NUMBER;
    }

    static Style of(String format) {
        String unquoted = format.toLowerCase(Locale.ROOT).replaceAll("\"[^\"]*\"|[\\\\_*].", "");
        if (unquoted.matches("(?s).*\\[(h+|m+|s+)].*")) {
            return DURATION;
        }
        String codes = unquoted.replaceAll("\\[[^\\]]*]|general|am/pm|a/p", "");
        boolean time = codes.contains("h") || codes.contains("s");
        boolean date = codes.contains("d") || codes.contains("y") || (codes.contains("m") && !time);
        return date && time ? TIMESTAMP : date ? DATE : time ? TIME : NUMBER;
    }
}
