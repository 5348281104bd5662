/** Text in columns of fixed widths. */
@NullMarked
package dev.millrace.file.format.fixed;

import org.jspecify.annotations.NullMarked;
