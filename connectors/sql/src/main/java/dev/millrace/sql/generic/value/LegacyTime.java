package dev.millrace.sql.generic.value;

import dev.millrace.sdk.schema.Kind;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.Temporal;
import java.util.GregorianCalendar;
import org.jspecify.annotations.Nullable;

/** Dates and times for a driver without {@code java.time}, by way of a calendar that is in UTC and always Gregorian. */
@SuppressWarnings("JavaUtilDate") // These classes are all that such a driver has.
final class LegacyTime {
    private final Kind kind;
    private final GregorianCalendar calendar = GregorianCalendar.from(Instant.EPOCH.atZone(ZoneOffset.UTC));

    LegacyTime(Kind kind) {
        this.kind = kind;
    }

    /** Whether the JVM's zone lacks this moment. A driver may copy a batch's values without their calendar, and move it. */
    static boolean isSkippedByTheJvm(@Nullable Object value) {
        if (value instanceof LocalDate date) {
            return !java.sql.Date.valueOf(date).toLocalDate().equals(date);
        }
        return value instanceof LocalDateTime time
                && !Timestamp.valueOf(time).toLocalDateTime().equals(time);
    }

    @Nullable
    Object read(ResultSet row, int index) throws SQLException {
        if (kind == Kind.DATE) {
            java.sql.Date date = row.getDate(index, calendar);
            return date == null ? null : LocalDate.ofInstant(Instant.ofEpochMilli(date.getTime()), ZoneOffset.UTC);
        }
        Timestamp stamp = row.getTimestamp(index, calendar);
        if (stamp == null) {
            return null;
        }
        OffsetDateTime moment = stamp.toInstant().atOffset(ZoneOffset.UTC);
        return kind == Kind.TIME ? moment.toLocalTime() : kind == Kind.TIMESTAMP ? moment.toLocalDateTime() : moment;
    }

    void bind(PreparedStatement statement, int index, Temporal time) throws SQLException {
        LocalDate date = kind == Kind.TIME ? LocalDate.EPOCH : LocalDate.from(time);
        Instant moment = date.atTime(kind == Kind.DATE ? LocalTime.MIDNIGHT : LocalTime.from(time))
                .toInstant(ZoneOffset.UTC);
        switch (kind) {
            case DATE -> statement.setDate(index, new java.sql.Date(moment.toEpochMilli()), calendar);
            case TIME -> statement.setTime(index, new Time(moment.toEpochMilli()), calendar);
            default -> statement.setTimestamp(index, Timestamp.from(moment), calendar);
        }
    }
}
