/** Picks the kind of run that a flow asks for. */
@NullMarked
package dev.millrace.engine.start;

import org.jspecify.annotations.NullMarked;
