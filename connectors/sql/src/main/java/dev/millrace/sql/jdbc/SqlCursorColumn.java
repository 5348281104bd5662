package dev.millrace.sql.jdbc;

import dev.millrace.sdk.source.CursorColumn;
import dev.millrace.sdk.source.CursorRange;
import dev.millrace.sdk.source.CursorScale;
import dev.millrace.sdk.source.Scan;
import dev.millrace.sdk.source.ScanRequest;
import java.math.BigDecimal;
import java.util.HashSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;

/** A cursor whose ranges are conditions in SQL. */
public abstract class SqlCursorColumn implements CursorColumn {
    /** The column, or an expression for its value. */
    protected final String column;

    /** The relation and a WHERE clause. */
    protected final String from;

    private final CursorScale scale;
    private final Reading reading;

    /** Plans the scan of the rows that also meet a condition. */
    public interface Reading {
        /** Takes {@code few} for the newest rows, which an index finds sooner than several readers would. */
        Scan scan(ScanRequest request, String condition, boolean few);
    }

    protected SqlCursorColumn(CursorScale scale, String column, String from, Reading reading) {
        this.scale = scale;
        this.column = column;
        this.from = from;
        this.reading = reading;
    }

    /** Works with a session that is outside the source's snapshot. */
    protected abstract <T> T now(Function<Session, T> work);

    /** An expression for the text of a value, which the scale can read. */
    protected String textOf(String value) {
        return "CAST(" + value + " AS text)";
    }

    protected String literal(BigDecimal value) {
        return scale == CursorScale.NUMBER ? scale.format(value) : Sql.literal(scale.format(value));
    }

    protected String compare(String operator, BigDecimal value) {
        return column + " " + operator + " " + literal(value);
    }

    protected String hasValue() {
        return column + " IS NOT NULL";
    }

    protected String lacksValue() {
        return column + " IS NULL";
    }

    protected Optional<BigDecimal> parse(String text) {
        return scale.parse(text);
    }

    @Override
    public CursorScale scale() {
        return scale;
    }

    @Override
    public Optional<BigDecimal> highest(CursorRange range, int skipped) {
        Optional<String> text = highest(rowsIn(range), skipped);
        // A value that is on no scale, such as MySQL's 2020-06-00, must not hide those below it.
        Set<String> passed = new HashSet<>();
        while (text.isPresent() && parse(text.get()).isEmpty() && passed.add(text.get())) {
            text = highest(rowsIn(range) + " AND " + column + " < " + Sql.literal(text.get()), 0);
        }
        return text.flatMap(this::parse);
    }

    private Optional<String> highest(String rows, int skipped) {
        String query = "SELECT " + textOf("v") + " FROM (SELECT " + column + " AS v FROM " + rows
                + " ORDER BY 1 DESC LIMIT 1 OFFSET " + skipped + ") highest";
        return now(session -> session.strings(query)).stream()
                .filter(Objects::nonNull)
                .findFirst();
    }

    @Override
    public long count(CursorRange range) {
        return now(session -> session.number("SELECT count(*) FROM " + rowsIn(range)));
    }

    @Override
    public Scan scan(ScanRequest request, CursorRange range) {
        return reading.scan(request, condition(range), range.low() != null || !range.values());
    }

    /** What follows a FROM for the rows in a range. */
    protected String rowsIn(CursorRange range) {
        return from + " AND " + condition(range);
    }

    private String condition(CursorRange range) {
        StringJoiner values = new StringJoiner(" AND ").add(range.values() ? hasValue() : "1 = 0");
        if (range.low() != null) {
            values.add(compare(range.low().inclusive() ? ">=" : ">", range.low().value()));
        }
        if (range.high() != null) {
            values.add(
                    compare(range.high().inclusive() ? "<=" : "<", range.high().value()));
        }
        return "(" + values + (range.nulls() ? " OR " + lacksValue() : "") + ")";
    }
}
