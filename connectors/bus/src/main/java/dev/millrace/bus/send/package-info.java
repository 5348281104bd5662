/** A queue as a target. */
@NullMarked
package dev.millrace.bus.send;

import org.jspecify.annotations.NullMarked;
