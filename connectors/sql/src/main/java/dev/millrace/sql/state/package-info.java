/** Flows' state in four tables, the same in every database. */
@NullMarked
package dev.millrace.sql.state;

import org.jspecify.annotations.NullMarked;
