/** PostgreSQL's triggers and history. */
@NullMarked
package dev.millrace.sql.postgres.history;

import org.jspecify.annotations.NullMarked;
