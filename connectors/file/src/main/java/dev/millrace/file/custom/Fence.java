package dev.millrace.file.custom;

import java.time.Duration;

/**
 * The limits of a fenced parser.
 *
 * @param megabytes the most heap for each process
 * @param timeout the longest that a process may go without reading input or handing over rows
 */
public record Fence(int megabytes, Duration timeout) {}
