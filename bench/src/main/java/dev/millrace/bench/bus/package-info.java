/** Programs that use a broker's own client, as one would without Millrace. */
@NullMarked
package dev.millrace.bench.bus;

import org.jspecify.annotations.NullMarked;
