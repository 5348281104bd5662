/** Runs a flow: claims, loads and publishes its tables, and retries what may pass. */
@NullMarked
package dev.millrace.engine.run;

import org.jspecify.annotations.NullMarked;
