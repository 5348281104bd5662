/** Throwaway databases, seen through their own drivers. */
@NullMarked
package dev.millrace.testkit.scratch;

import org.jspecify.annotations.NullMarked;
