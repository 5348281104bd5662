/** Paths and their names, and the bytes of files and pipes. */
@NullMarked
package dev.millrace.file.disk;

import org.jspecify.annotations.NullMarked;
