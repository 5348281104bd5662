/** Captures changes with triggers that record keys, for any database that has a {@link HistoryDialect}. */
@NullMarked
package dev.millrace.sql.history;

import org.jspecify.annotations.NullMarked;
