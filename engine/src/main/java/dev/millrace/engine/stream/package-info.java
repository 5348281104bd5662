/** Follows a change log or a history: loads the tables that need it, and then commits changes at marks. */
@NullMarked
package dev.millrace.engine.stream;

import org.jspecify.annotations.NullMarked;
