/** Files and folders as sources and targets. */
@NullMarked
package dev.millrace.file;

import org.jspecify.annotations.NullMarked;
