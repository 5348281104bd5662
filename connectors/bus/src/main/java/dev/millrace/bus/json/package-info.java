/** Rows and their shapes as JSON. */
@NullMarked
package dev.millrace.bus.json;

import org.jspecify.annotations.NullMarked;
