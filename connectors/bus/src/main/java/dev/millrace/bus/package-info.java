/** What the connectors of all message queues share. */
@NullMarked
package dev.millrace.bus;

import org.jspecify.annotations.NullMarked;
