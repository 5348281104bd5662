/** The built-in formats, each in a package of its own. They are read through the same SDK as a user's parser. */
@NullMarked
package dev.millrace.file.format;

import org.jspecify.annotations.NullMarked;
