/** Loading and publishing, the same for every SQL database. */
@NullMarked
package dev.millrace.sql.target;

import org.jspecify.annotations.NullMarked;
