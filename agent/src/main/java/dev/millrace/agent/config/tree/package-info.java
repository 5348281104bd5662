/** A configuration file as a tree whose every part knows its line. */
@NullMarked
package dev.millrace.agent.config.tree;

import org.jspecify.annotations.NullMarked;
