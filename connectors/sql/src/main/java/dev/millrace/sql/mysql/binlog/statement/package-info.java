/** Works out what a logged statement may have done to tables. */
@NullMarked
package dev.millrace.sql.mysql.binlog.statement;

import org.jspecify.annotations.NullMarked;
