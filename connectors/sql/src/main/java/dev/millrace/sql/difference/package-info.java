/** Makes existing tables match their staged rows, by changing only what differs. */
@NullMarked
package dev.millrace.sql.difference;

import org.jspecify.annotations.NullMarked;
