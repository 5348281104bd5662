/** PostgreSQL's COPY protocol and its row formats. */
@NullMarked
package dev.millrace.sql.postgres.copy;

import org.jspecify.annotations.NullMarked;
