/** Reads rows in MySQL's binary protocol, on one snapshot. */
@NullMarked
package dev.millrace.sql.mysql.read;

import org.jspecify.annotations.NullMarked;
