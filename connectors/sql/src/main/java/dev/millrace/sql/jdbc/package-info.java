/** Connections, transactions and errors, the same for every database. */
@NullMarked
package dev.millrace.sql.jdbc;

import org.jspecify.annotations.NullMarked;
