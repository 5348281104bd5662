/** MySQL's triggers and history. */
@NullMarked
package dev.millrace.sql.mysql.history;

import org.jspecify.annotations.NullMarked;
