package dev.millrace.sdk.state;

import dev.millrace.sdk.schema.TableName;

/**
 * One run's right to write one table. Every commit checks, under a lock, that the epoch is still the newest.
 *
 * @param run a random id that stays the same across the run's retries
 */
public record Claim(String flow, TableName table, String run, long epoch) {}
