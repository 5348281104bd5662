/** The benchmark's command line. */
@NullMarked
package dev.millrace.bench;

import org.jspecify.annotations.NullMarked;
