/** What a user asks for, before anything is opened. */
@NullMarked
package dev.millrace.engine.flow;

import org.jspecify.annotations.NullMarked;
