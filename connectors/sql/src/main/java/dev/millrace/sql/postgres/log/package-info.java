/** Reads PostgreSQL's write-ahead log, through a publication, a slot and the built-in pgoutput. */
@NullMarked
package dev.millrace.sql.postgres.log;

import org.jspecify.annotations.NullMarked;
