/** Files as targets: staged beside their place, and published by an atomic rename. */
@NullMarked
package dev.millrace.file.target;

import org.jspecify.annotations.NullMarked;
