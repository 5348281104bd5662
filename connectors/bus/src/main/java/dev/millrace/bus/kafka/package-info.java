/** Apache Kafka. */
@NullMarked
package dev.millrace.bus.kafka;

import org.jspecify.annotations.NullMarked;
