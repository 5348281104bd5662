/** Runs whole processes side by side and reports their times. */
@NullMarked
package dev.millrace.bench.contest;

import org.jspecify.annotations.NullMarked;
