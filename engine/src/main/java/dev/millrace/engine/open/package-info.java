/** Finds connectors and opens endpoints with them. */
@NullMarked
package dev.millrace.engine.open;

import org.jspecify.annotations.NullMarked;
