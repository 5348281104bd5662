/** Gathers a source's changes into segments, and leaves of each key only what the target needs. */
@NullMarked
package dev.millrace.engine.stream.gather;

import org.jspecify.annotations.NullMarked;
