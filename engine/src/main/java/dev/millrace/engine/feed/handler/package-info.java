/** Users' handlers as endpoints. */
@NullMarked
package dev.millrace.engine.feed.handler;

import org.jspecify.annotations.NullMarked;
