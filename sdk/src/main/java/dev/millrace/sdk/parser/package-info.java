/** Turns the bytes of a file into rows. Start at {@link dev.millrace.sdk.parser.ParserFactory}. */
@NullMarked
package dev.millrace.sdk.parser;

import org.jspecify.annotations.NullMarked;
