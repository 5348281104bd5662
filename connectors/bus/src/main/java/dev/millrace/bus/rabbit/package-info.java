/** RabbitMQ. */
@NullMarked
package dev.millrace.bus.rabbit;

import org.jspecify.annotations.NullMarked;
