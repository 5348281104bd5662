/** Spells, compares and digests values for Millrace's own modules. */
@NullMarked
package dev.millrace.sdk.internal.values;

import org.jspecify.annotations.NullMarked;
