/** Fits the source's indexes, constraints and defaults to the tables that a run creates, and says what is left behind. */
@NullMarked
package dev.millrace.engine.carry;

import org.jspecify.annotations.NullMarked;
