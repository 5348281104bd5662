/** Messages, and the handlers that users write to make and take them. */
@NullMarked
package dev.millrace.sdk.message;

import org.jspecify.annotations.NullMarked;
