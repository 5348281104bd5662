/** Rows in flight: columnar batches with no object per row or cell. */
@NullMarked
package dev.millrace.sdk.batch;

import org.jspecify.annotations.NullMarked;
