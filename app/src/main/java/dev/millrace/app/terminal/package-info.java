/** Text for people: tables, numbers and the progress bar. */
@NullMarked
package dev.millrace.app.terminal;

import org.jspecify.annotations.NullMarked;
