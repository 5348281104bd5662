/** JSON and JSON Lines. */
@NullMarked
package dev.millrace.file.format.json;

import org.jspecify.annotations.NullMarked;
