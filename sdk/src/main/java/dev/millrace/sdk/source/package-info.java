/** What a connector implements to be read from. */
@NullMarked
package dev.millrace.sdk.source;

import org.jspecify.annotations.NullMarked;
