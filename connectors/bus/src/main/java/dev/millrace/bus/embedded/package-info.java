/** The queue in a SQLite file. */
@NullMarked
package dev.millrace.bus.embedded;

import org.jspecify.annotations.NullMarked;
