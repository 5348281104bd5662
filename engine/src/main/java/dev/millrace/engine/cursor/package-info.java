/** Reads only the rows in which a column has risen since the last run. */
@NullMarked
package dev.millrace.engine.cursor;

import org.jspecify.annotations.NullMarked;
