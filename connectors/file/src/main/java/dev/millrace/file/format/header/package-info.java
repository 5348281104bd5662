/** Finds the header among a table's first rows and makes column names of it, for every format that has one. */
@NullMarked
package dev.millrace.file.format.header;

import org.jspecify.annotations.NullMarked;
