/** Moves one table's rows from readers to writers, in bounded memory. */
@NullMarked
package dev.millrace.engine.move;

import org.jspecify.annotations.NullMarked;
