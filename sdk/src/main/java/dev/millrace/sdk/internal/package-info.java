/** What Millrace's own modules share. Nothing in or under it is for connectors or parsers, and any release may change it. */
@NullMarked
package dev.millrace.sdk.internal;

import org.jspecify.annotations.NullMarked;
