/** How a connector is found, configured and opened. */
@NullMarked
package dev.millrace.sdk.connector;

import org.jspecify.annotations.NullMarked;
