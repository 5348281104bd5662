package dev.millrace.sql.mysql.binlog.event;

import dev.millrace.sdk.change.LostPositionException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A place in one history. Names, offsets and even GTIDs are given out again after a reset or a restore, but then the
 * file was begun at another time, and after a failover by another server.
 *
 * @param serverId of the server that began the file
 * @param begun when it did, in seconds since 1970
 */
public record Position(Place place, long serverId, long begun) {
    private static final Pattern TEXT =
            Pattern.compile("binlog1;(.+\\.\\d{1,18}):(\\d{1,10});server=(\\d{1,10});begun=(\\d{1,10})");

    public static Position parse(String text) {
        Matcher parts = TEXT.matcher(text);
        if (!parts.matches()) {
            throw new LostPositionException("The position " + text
                    + " is not one in a binlog, such as binlog1;binlog.000007:1234;server=1;begun=1767225600");
        }
        return new Position(
                new Place(parts.group(1), Long.parseLong(parts.group(2))),
                Long.parseLong(parts.group(3)),
                Long.parseLong(parts.group(4)));
    }

    @Override
    public String toString() {
        return "binlog1;" + place.file() + ":" + place.offset() + ";server=" + serverId + ";begun=" + begun;
    }
}
