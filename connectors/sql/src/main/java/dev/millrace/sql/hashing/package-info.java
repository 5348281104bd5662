/** What the databases that hash their own rows have in common. */
@NullMarked
package dev.millrace.sql.hashing;

import org.jspecify.annotations.NullMarked;
