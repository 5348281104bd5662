/** Repeats a query, and delivers each row once. */
@NullMarked
package dev.millrace.engine.feed.poll;

import org.jspecify.annotations.NullMarked;
