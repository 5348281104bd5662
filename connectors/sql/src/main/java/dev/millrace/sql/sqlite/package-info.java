/** SQLite as a source and a target. */
@NullMarked
package dev.millrace.sql.sqlite;

import org.jspecify.annotations.NullMarked;
