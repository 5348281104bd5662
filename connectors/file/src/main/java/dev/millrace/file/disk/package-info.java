/** Reading a file's bytes, knowing it by its content, and explaining what the file system refuses. */
@NullMarked
package dev.millrace.file.disk;

import org.jspecify.annotations.NullMarked;
