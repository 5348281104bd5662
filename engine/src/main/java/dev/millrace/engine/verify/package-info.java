/** Compares a flow's source with its target by value, and repairs what differs. */
@NullMarked
package dev.millrace.engine.verify;

import org.jspecify.annotations.NullMarked;
