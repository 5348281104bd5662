/** Rejects on their way out to be corrected, and back in. */
@NullMarked
package dev.millrace.engine.replay;

import org.jspecify.annotations.NullMarked;
