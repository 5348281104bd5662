/** Seeded data, and the checksum that a correct copy of it has. */
@NullMarked
package dev.millrace.bench.data;

import org.jspecify.annotations.NullMarked;
