/** Runs a poller's statements, with bound parameters, in any database. */
@NullMarked
package dev.millrace.sql.poll;

import org.jspecify.annotations.NullMarked;
