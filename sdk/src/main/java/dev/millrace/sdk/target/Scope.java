package dev.millrace.sdk.target;

import java.util.Map;

/**
 * The part of a table that a filtered mirror may delete from.
 *
 * @param condition SQL that is written for the source
 * @param system the source's kind of database
 * @param table the source table's name, which the condition may use
 * @param columns the target's name for each source column
 */
public record Scope(String condition, String system, String table, Map<String, String> columns) {}
