/** Sorts more records than fit in memory. */
@NullMarked
package dev.millrace.engine.verify.sort;

import org.jspecify.annotations.NullMarked;
