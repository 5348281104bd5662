/** What a connector implements to be written to. */
@NullMarked
package dev.millrace.sdk.target;

import org.jspecify.annotations.NullMarked;
