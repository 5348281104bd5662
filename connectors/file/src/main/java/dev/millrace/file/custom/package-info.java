/** A user's own parser: compiled or taken from a jar, and run in this process or behind a fence. */
@NullMarked
package dev.millrace.file.custom;

import org.jspecify.annotations.NullMarked;
