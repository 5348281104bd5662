package dev.millrace.bus.broker;

/**
 * A letter that has been read.
 *
 * @param lane and {@code offset} are for the reader that gave it, such as a partition and a place in that
 */
public record Arrival(Letter letter, int lane, long offset) {}
