package dev.millrace.file.format.header;

import java.util.List;

/**
 * One of a table's first rows.
 *
 * @param line its number in the file, from 1
 * @param width the number of fields, or 0 if that is in doubt
 */
public record Row(long line, List<Cell> cells, int width) {
    int filled() {
        return (int) cells.stream().filter(Cell::isFilled).count();
    }
}
