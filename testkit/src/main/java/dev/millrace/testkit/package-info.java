/** The conformance suites that a connector's own tests extend. */
@NullMarked
package dev.millrace.testkit;

import org.jspecify.annotations.NullMarked;
