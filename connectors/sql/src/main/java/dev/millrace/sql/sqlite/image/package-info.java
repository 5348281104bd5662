/** Rows in SQLite's own file format, which is the nearest thing that it has to a bulk protocol. */
@NullMarked
package dev.millrace.sql.sqlite.image;

import org.jspecify.annotations.NullMarked;
