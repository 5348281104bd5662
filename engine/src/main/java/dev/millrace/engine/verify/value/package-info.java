/** Gives each value one spelling, so that rows are equal exactly if their bytes are. */
@NullMarked
package dev.millrace.engine.verify.value;

import org.jspecify.annotations.NullMarked;
