package dev.millrace.sdk.target;

import java.util.BitSet;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The part of a table that a filtered mirror may delete from. Only the source knows what its filter means, with its own
 * types, collations and functions, so the target asks it about rows instead of running the filter.
 *
 * @param name stands for the filter as it is spelled; empty if the clock or another table has a say
 * @param columns the target's names for the columns that the filter mentions
 * @param test takes the text of those columns for some rows, and says which rows the filter lets through
 */
public record Scope(String name, List<String> columns, Function<List<List<@Nullable String>>, BitSet> test) {}
