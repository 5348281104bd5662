/** Decides what a run will do, and refuses what is unsafe, before anything is written. */
@NullMarked
package dev.millrace.engine.plan;

import org.jspecify.annotations.NullMarked;
