/** Looks after flows from outside their runs: their status, their stored positions, and what they keep in a source. */
@NullMarked
package dev.millrace.engine.admin;

import org.jspecify.annotations.NullMarked;
