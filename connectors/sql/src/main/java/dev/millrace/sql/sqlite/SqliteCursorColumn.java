package dev.millrace.sql.sqlite;

import dev.millrace.sdk.error.UsageException;
import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.NativeType;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.source.CursorScale;
import dev.millrace.sql.jdbc.Session;
import dev.millrace.sql.jdbc.Sql;
import dev.millrace.sql.jdbc.SqlCursorColumn;
import java.math.BigDecimal;
import java.util.Optional;
import java.util.function.Function;

/**
 * A cursor in SQLite, whose one writer commits in order. Times are compared as SQLite's date functions read them, since
 * their text may be spelled in several ways. A value of another kind counts as NULL.
 */
final class SqliteCursorColumn extends SqlCursorColumn {
    private final Session session;

    private SqliteCursorColumn(Session session, CursorScale scale, String column, String from, Reading reading) {
        super(scale, column, from, reading);
        this.session = session;
    }

    /** Goes by the values, and only without any by the declaration. Text sorts above all numbers. */
    static SqliteCursorColumn of(Session session, TableName table, Column column, String from, Reading reading) {
        String name = Sql.name(column.name());

        String dated = name + " GLOB '[0-9][0-9][0-9][0-9]-[0-9][0-9]-[0-9][0-9]*'";
        NativeType declared = column.nativeType();
        boolean meantForTimes = declared != null && declared.declaration().matches("(?is).*(DATE|TIME|TEXT|CHAR).*");
        if (session.any(from + " AND " + name + " >= '' AND " + dated)
                || (meantForTimes && !session.any(from + " AND " + name + " IS NOT NULL"))) {
            return new SqliteCursorColumn(
                    session, CursorScale.INSTANT, "iif(" + dated + ", julianday(" + name + "), NULL)", from, reading);
        }
        if (session.any(from + " AND " + name + " > '' AND typeof(" + name + ") = 'text'")) {
            throw new UsageException(
                    "Column " + column.name() + " of " + table + " holds text that is not an ISO date, and a"
                            + " cursor must be a timestamp, a date or a number. Name another, or convert it in --query.");
        }
        return new SqliteCursorColumn(session, CursorScale.NUMBER, name, from, reading);
    }

    @Override
    protected <T> T now(Function<Session, T> work) {
        return work.apply(session);
    }

    @Override
    protected String textOf(String value) {
        return isNumber() ? "quote(" + value + ")" : "strftime('%Y-%m-%d %H:%M:%f', " + value + ")";
    }

    @Override
    protected String literal(BigDecimal value) {
        return isNumber() ? super.literal(value) : "julianday(" + super.literal(value) + ")";
    }

    @Override
    protected String hasValue() {
        return isNumber() ? column + " < ''" : super.hasValue();
    }

    @Override
    protected String lacksValue() {
        return super.lacksValue() + (isNumber() ? " OR " + column + " >= ''" : "");
    }

    @Override
    public Optional<String> doubt() {
        return Optional.empty();
    }

    private boolean isNumber() {
        return scale() == CursorScale.NUMBER;
    }
}
