/** Subscribers' outcomes, on their way back to a sender. */
@NullMarked
package dev.millrace.bus.receipts;

import org.jspecify.annotations.NullMarked;
