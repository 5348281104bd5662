/** Small programs for what has no command line. Each prints how long its work took, without the start of its JVM. */
@NullMarked
package dev.millrace.bench.program;

import org.jspecify.annotations.NullMarked;
