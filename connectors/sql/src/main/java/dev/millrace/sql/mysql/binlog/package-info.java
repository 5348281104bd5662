/** Follows the binlog: transactions in, changes to tracked tables out. */
@NullMarked
package dev.millrace.sql.mysql.binlog;

import org.jspecify.annotations.NullMarked;
