/** Moves single values between batches and a driver's statements and results. */
@NullMarked
package dev.millrace.sql.generic.value;

import org.jspecify.annotations.NullMarked;
