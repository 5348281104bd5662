/** Failures, sorted by what the engine and the user should do about them. */
@NullMarked
package dev.millrace.sdk.error;

import org.jspecify.annotations.NullMarked;
