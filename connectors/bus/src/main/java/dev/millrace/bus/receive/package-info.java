/** A queue as a source. */
@NullMarked
package dev.millrace.bus.receive;

import org.jspecify.annotations.NullMarked;
