/** The binlog as the server sends it: positions, events and the layout of their rows. */
@NullMarked
package dev.millrace.sql.mysql.binlog.event;

import org.jspecify.annotations.NullMarked;
