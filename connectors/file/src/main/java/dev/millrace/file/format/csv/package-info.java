/** Delimited text: finding its layout, reading it in parallel, and writing it. */
@NullMarked
package dev.millrace.file.csv;

import org.jspecify.annotations.NullMarked;
