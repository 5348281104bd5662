package dev.millrace.sql.postgres.log;

import dev.millrace.sdk.error.UsageException;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.postgresql.replication.LogSequenceNumber;

/**
 * A place in the log. A server that was restored reuses places, so the last transaction is kept to be known again.
 *
 * @param history the cluster's identifier and timeline
 * @param lsn transactions whose commit starts before this have been delivered
 * @param lastCommit where the last of those did; no other lies between the two
 * @param lastTime when, in the server's microseconds; 0 if there is none to look for
 */
record LogPosition(String history, long lsn, long lastCommit, long lastTime) {
    private static final String LSN = "(\\p{XDigit}{1,8}/\\p{XDigit}{1,8})";
    private static final Pattern FORM = Pattern.compile("wal1;(-?\\d+/\\d+);" + LSN + "(?:;" + LSN + ";(\\d{1,18}))?");

    static LogPosition at(String history, long lsn) {
        return new LogPosition(history, lsn, lsn, 0);
    }

    static LogPosition parse(String text) {
        Matcher parts = FORM.matcher(text);
        if (!parts.matches()) {
            throw new UsageException(
                    text.matches("wal([2-9]|\\d\\d+);.*")
                            ? "The flow's position was stored by a newer Millrace. Upgrade Millrace."
                            : "\"" + text
                                    + "\" is not a position in PostgreSQL's log. Write it as wal1;SYSTEM/TIMELINE;LSN, as millrace state get shows.");
        }
        long lsn = lsn(parts.group(2));
        return parts.group(3) == null
                ? at(parts.group(1), lsn)
                : new LogPosition(parts.group(1), lsn, lsn(parts.group(3)), Long.parseLong(parts.group(4)));
    }

    static long lsn(String text) {
        return LogSequenceNumber.valueOf(text).asLong();
    }

    static String text(long lsn) {
        return (Long.toHexString(lsn >>> 32) + "/" + Long.toHexString(lsn & 0xFFFFFFFFL)).toUpperCase(Locale.ROOT);
    }

    @Override
    public String toString() {
        return "wal1;" + history + ";" + text(lsn) + (lastTime == 0 ? "" : ";" + text(lastCommit) + ";" + lastTime);
    }
}
