/** Takes a feed's records to tables or to a handler, and commits them with its notes. */
@NullMarked
package dev.millrace.engine.feed.outlet;

import org.jspecify.annotations.NullMarked;
