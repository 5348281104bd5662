package dev.millrace.sdk.target;

import dev.millrace.sdk.schema.Table;

/**
 * A table that a target has.
 *
 * @param identity stays the same for as long as it is this table, and not another one of the same name
 */
public record ExistingTable(Table table, boolean empty, String identity) {}
