/** Compiles and loads a user's own classes. */
@NullMarked
package dev.millrace.sdk.internal.code;

import org.jspecify.annotations.NullMarked;
