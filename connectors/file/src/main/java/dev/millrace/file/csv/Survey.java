package dev.millrace.file.csv;

import java.util.List;

/**
 * Where the records of a stretch of a file lie.
 *
 * @param portions together they hold every record once
 * @param lastLine the line on which the stretch ends
 */
record Survey(List<Portion> portions, long records, long lastLine, Ending ending) {
    /** How a stretch ends. */
    enum Ending {
        AFTER_LINE_END,
        IN_RECORD,
        IN_QUOTES
    }
}
