/** What a table has besides its columns and rows, in a form that means the same in every database. */
@NullMarked
package dev.millrace.sdk.structure;

import org.jspecify.annotations.NullMarked;
