package dev.millrace.sdk.state;

import dev.millrace.sdk.schema.TableName;
import java.time.Instant;

/** A reject of a published load. */
public record StoredReject(String flow, TableName table, Instant time, Reject reject) {}
