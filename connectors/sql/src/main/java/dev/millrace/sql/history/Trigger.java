package dev.millrace.sql.history;

import dev.millrace.sdk.schema.TableName;

/**
 * A trigger, as it should be or as it was found.
 *
 * @param definition all that decides what it does, in the dialect's own form; empty if it does not always fire
 */
public record Trigger(String name, TableName table, String definition) {}
