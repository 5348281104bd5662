/** What a source implements so that a flow can follow its inserts, updates and deletes. */
@NullMarked
package dev.millrace.sdk.change;

import org.jspecify.annotations.NullMarked;
