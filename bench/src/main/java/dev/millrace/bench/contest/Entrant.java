package dev.millrace.bench.contest;

/**
 * One tool's way to do a job.
 *
 * @param tool the name that {@code --tool} selects
 * @param label its row in the report
 * @param goal what this entrant's time divided by the first entrant's should be
 */
public record Entrant(String tool, String label, Command command, Destination destination, String goal) {}
