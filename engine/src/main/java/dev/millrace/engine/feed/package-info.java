/** Runs a flow whose source gives each record once: a queue, a poller or a sharer. */
@NullMarked
package dev.millrace.engine.feed;

import org.jspecify.annotations.NullMarked;
