/** Any database that has a JDBC driver, known only by its metadata and by what it accepts. */
@NullMarked
package dev.millrace.sql.generic;

import org.jspecify.annotations.NullMarked;
