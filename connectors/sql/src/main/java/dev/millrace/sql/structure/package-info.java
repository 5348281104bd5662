/** Writes and runs the definitions of new tables: standard SQL here, and what differs in each database's package. */
@NullMarked
package dev.millrace.sql.structure;

import org.jspecify.annotations.NullMarked;
