/** What a driver says about its database, its types and its tables. */
@NullMarked
package dev.millrace.sql.generic.catalog;

import org.jspecify.annotations.NullMarked;
