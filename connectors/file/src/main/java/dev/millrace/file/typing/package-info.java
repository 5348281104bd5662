/** Guesses a column's type from the text of its values, without ever changing one. */
@NullMarked
package dev.millrace.file.typing;

import org.jspecify.annotations.NullMarked;
