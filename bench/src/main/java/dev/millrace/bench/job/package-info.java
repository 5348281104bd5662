/** What is compared: for each job, every tool's command at its best settings. */
@NullMarked
package dev.millrace.bench.job;

import org.jspecify.annotations.NullMarked;
