/** What PostgreSQL's catalogue says about tables and types. */
@NullMarked
package dev.millrace.sql.postgres.catalog;

import org.jspecify.annotations.NullMarked;
