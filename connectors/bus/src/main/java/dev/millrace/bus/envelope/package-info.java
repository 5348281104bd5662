/** A message's form in a queue, and its encryption. */
@NullMarked
package dev.millrace.bus.envelope;

import org.jspecify.annotations.NullMarked;
