/** Stages rows, reads them back, and applies those that differ, in plain SQL. */
@NullMarked
package dev.millrace.sql.generic.load;

import org.jspecify.annotations.NullMarked;
