/** Files as tables: finding them, choosing their formats, joining their columns, and telling what was loaded before. */
@NullMarked
package dev.millrace.file.source;

import org.jspecify.annotations.NullMarked;
