/** Where tools write: emptied before each run, and checked after it without any of Millrace's code. */
@NullMarked
package dev.millrace.bench.destination;

import org.jspecify.annotations.NullMarked;
