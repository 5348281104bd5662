/** What a MySQL server says about itself, its tables and their types. */
@NullMarked
package dev.millrace.sql.mysql.catalog;

import org.jspecify.annotations.NullMarked;
