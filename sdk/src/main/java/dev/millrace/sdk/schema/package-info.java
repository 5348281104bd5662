/** Types, columns and tables: the one type system that every connector shares. */
@NullMarked
package dev.millrace.sdk.schema;

import org.jspecify.annotations.NullMarked;
