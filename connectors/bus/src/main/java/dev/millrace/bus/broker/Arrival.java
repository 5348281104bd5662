package dev.millrace.bus.broker;

/**
 * A letter that has been read.
 *
 * @param lane and {@code offset} are for the reader that gave it, such as a partition and a place in that
 * @param returns how often it has gone back to its queue unacknowledged, or at least 1 if it has
 */
public record Arrival(Letter letter, int lane, long offset, int returns) {}
