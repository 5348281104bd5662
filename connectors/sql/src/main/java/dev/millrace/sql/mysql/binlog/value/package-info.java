/** Decodes the values in row events to just what a scan gives. */
@NullMarked
package dev.millrace.sql.mysql.binlog.value;

import org.jspecify.annotations.NullMarked;
