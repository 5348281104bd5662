/** What clients and servers on a network share. */
@NullMarked
package dev.millrace.sdk.internal.net;

import org.jspecify.annotations.NullMarked;
