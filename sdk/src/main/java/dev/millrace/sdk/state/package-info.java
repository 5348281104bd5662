/** What is remembered between runs: epochs, positions, counts and rejects. */
@NullMarked
package dev.millrace.sdk.state;

import org.jspecify.annotations.NullMarked;
