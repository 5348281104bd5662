/** What a format implements to be written. */
@NullMarked
package dev.millrace.file.encode;

import org.jspecify.annotations.NullMarked;
