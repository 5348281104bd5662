/** Runs tasks on their schedules. This is also the way to embed Millrace in a program. */
@NullMarked
package dev.millrace.agent;

import org.jspecify.annotations.NullMarked;
