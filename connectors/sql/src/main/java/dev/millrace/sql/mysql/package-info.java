/** MySQL and MariaDB as a source and a target. */
@NullMarked
package dev.millrace.sql.mysql;

import org.jspecify.annotations.NullMarked;
