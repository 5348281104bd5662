/** Sources that give each record once and have no full contents, such as queues. */
@NullMarked
package dev.millrace.sdk.feed;

import org.jspecify.annotations.NullMarked;
