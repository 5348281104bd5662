/** PostgreSQL as a source and a target. */
@NullMarked
package dev.millrace.sql.postgres;

import org.jspecify.annotations.NullMarked;
