package dev.millrace.sdk.source;

import java.math.BigDecimal;
import java.util.Optional;

/**
 * The field of one selection that rises whenever a row changes. The engine keeps the position, and decides which
 * ranges to read. All but {@link #scan} is asked by one thread before the source's first scan, and must look at the
 * source as it is then, without fixing the moment that scans will see.
 */
public interface CursorColumn {
    CursorScale scale();

    /**
     * The highest value in a range that has no NULLs; empty if there is none, or it is not on the scale.
     *
     * @param skipped how many rows to pass over from the top. It is 0 while there is any {@link #doubt}.
     */
    Optional<BigDecimal> highest(CursorRange range, int skipped);

    long count(CursorRange range);

    /** As {@link Source#scan}, for the rows in a range. Ranges that meet must share no row, and leave none out. */
    Scan scan(ScanRequest request, CursorRange range);

    /** For a time: the least that the source's clock can show from now on. Otherwise the engine goes by its own. */
    default Optional<BigDecimal> clock() {
        return Optional.empty();
    }

    /**
     * Why a row could yet appear below a value that has been seen, although all {@link Source#openWork} since has
     * ended, as the end of a sentence. The engine then checks every key, and not only the latest.
     */
    default Optional<String> doubt() {
        return Optional.of("the source does not say which transactions are open");
    }

    /** Text that differs once a change of definition may have altered rows without raising their cursors. */
    default String version() {
        return "";
    }
}
