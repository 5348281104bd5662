/** From the bytes on a disk to the bytes that a parser sees: compression, archives and encodings. */
@NullMarked
package dev.millrace.file.decode;

import org.jspecify.annotations.NullMarked;
