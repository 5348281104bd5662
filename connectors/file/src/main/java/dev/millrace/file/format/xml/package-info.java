/** XML with a repeating element. */
@NullMarked
package dev.millrace.file.format.xml;

import org.jspecify.annotations.NullMarked;
