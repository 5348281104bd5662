package dev.millrace.sql.mysql;

import dev.millrace.sdk.source.CursorScale;
import dev.millrace.sql.jdbc.Session;
import dev.millrace.sql.jdbc.Sessions;
import dev.millrace.sql.jdbc.SqlCursorColumn;
import dev.millrace.sql.mysql.catalog.Spelling;
import java.math.BigDecimal;
import java.util.Optional;
import java.util.function.Function;

/** A cursor in MySQL. A TIMESTAMP is compared in seconds, since the session's zone may show two moments alike. */
final class MysqlCursor extends SqlCursorColumn {
    // More than any zone's clock goes back by.
    private static final long SLACK_SECONDS = 3 * 3600;

    private final Sessions sessions;
    private final MysqlActivity activity;

    MysqlCursor(
            Sessions sessions, MysqlActivity activity, CursorScale scale, String name, String from, Reading reading) {
        super(scale, Spelling.name(name), from, reading);
        this.sessions = sessions;
        this.activity = activity;
    }

    @Override
    protected <T> T now(Function<Session, T> work) {
        return sessions.with(work);
    }

    @Override
    protected String textOf(String value) {
        return "concat(" + (isInstant() ? "unix_timestamp(" + value + ")" : value) + ")";
    }

    @Override
    protected Optional<BigDecimal> parse(String text) {
        return (isInstant() ? CursorScale.NUMBER : scale()).parse(text);
    }

    /** The second, looser condition is one that an index can answer. */
    @Override
    protected String compare(String operator, BigDecimal value) {
        if (!isInstant()) {
            return super.compare(operator, value);
        }
        String exact = "ifnull(unix_timestamp(" + column + "), 0) " + operator + " " + CursorScale.NUMBER.format(value);
        long loose = value.longValue() + (operator.startsWith(">") ? -SLACK_SECONDS : SLACK_SECONDS);
        return loose > 0 && loose < Integer.MAX_VALUE
                ? exact + " AND " + column + " " + operator + " from_unixtime(" + loose + ")"
                : exact;
    }

    /** IS NULL would take in the zero date too. */
    @Override
    protected String lacksValue() {
        return column + " <=> NULL";
    }

    /** A wall clock is about to go back if it will have gained less than two hours in two hours. */
    @Override
    public Optional<BigDecimal> clock() {
        String clock = isInstant()
                ? "@@timestamp"
                : "least(now(6), ifnull(from_unixtime(unix_timestamp() + 7201) - INTERVAL 2 HOUR, now(6)))";
        return parse(
                now(session -> session.strings("SELECT concat(" + clock + ")")).get(0));
    }

    @Override
    public Optional<String> doubt() {
        return activity.doubt();
    }

    private boolean isInstant() {
        return scale() == CursorScale.INSTANT;
    }
}
