/** What a broker must do: store letters, and give them back in order. */
@NullMarked
package dev.millrace.bus.broker;

import org.jspecify.annotations.NullMarked;
