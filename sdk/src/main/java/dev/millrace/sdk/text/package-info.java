/** The one text form of each type, which files, SQLite and conversions between types all use. */
@NullMarked
package dev.millrace.sdk.text;

import org.jspecify.annotations.NullMarked;
