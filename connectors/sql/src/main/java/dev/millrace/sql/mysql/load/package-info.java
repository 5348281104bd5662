/** Fills MySQL tables in bulk, and lets no value be changed on the way. */
@NullMarked
package dev.millrace.sql.mysql.load;

import org.jspecify.annotations.NullMarked;
