/** Runs any parser over one file: cuts it into pieces, infers its columns, and turns what the parser writes into batches. */
@NullMarked
package dev.millrace.file.parse;

import org.jspecify.annotations.NullMarked;
