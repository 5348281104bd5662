/** Reads tasks from YAML or XML. */
@NullMarked
package dev.millrace.agent.config;

import org.jspecify.annotations.NullMarked;
