/** Shows a source's first rows as a sync would read them. */
@NullMarked
package dev.millrace.engine.preview;

import org.jspecify.annotations.NullMarked;
