package dev.millrace.sdk.state;

import dev.millrace.sdk.schema.TableName;
import org.jspecify.annotations.Nullable;

/**
 * What is known about one table of one flow.
 *
 * @param latest whether no other flow has published to the table since this one did
 * @param loading whether a load has begun and has been neither published nor abandoned
 * @param rejects how many rejects are kept
 */
public record TableState(
        String flow,
        TableName table,
        long epoch,
        @Nullable Published published,
        boolean latest,
        boolean loading,
        long rejects) {}
