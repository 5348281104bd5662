package dev.millrace.file.format.header;

/**
 * A field of one of the first rows.
 *
 * @param quoted whether its padding is meant
 */
public record Cell(String text, boolean quoted) {
    boolean isFilled() {
        return quoted ? !text.isEmpty() : !text.isBlank();
    }
}
