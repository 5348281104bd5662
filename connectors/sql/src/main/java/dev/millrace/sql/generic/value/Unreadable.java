package dev.millrace.sql.generic.value;

/**
 * Stands for a value that its driver could not give as its column's type.
 *
 * @param text what the driver prints for it, if anything
 * @param problem the end of a sentence about it
 */
public record Unreadable(String text, String problem) {}
