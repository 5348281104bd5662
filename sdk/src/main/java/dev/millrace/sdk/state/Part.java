package dev.millrace.sdk.state;

/**
 * A split whose rows and rejects are durably staged.
 *
 * @param keyless how many of the rejected rows have no readable key
 */
public record Part(String position, long read, long rejected, long keyless) {}
