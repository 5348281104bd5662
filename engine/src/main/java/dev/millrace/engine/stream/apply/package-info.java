/** Brings segments of changes into the target, each source transaction whole, together with the position. */
@NullMarked
package dev.millrace.engine.stream.apply;

import org.jspecify.annotations.NullMarked;
