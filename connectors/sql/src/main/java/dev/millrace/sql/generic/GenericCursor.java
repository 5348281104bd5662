package dev.millrace.sql.generic;

import dev.millrace.sdk.source.CursorRange;
import dev.millrace.sdk.source.CursorScale;
import dev.millrace.sql.generic.catalog.Features;
import dev.millrace.sql.generic.catalog.TypeNames;
import dev.millrace.sql.generic.value.Cell;
import dev.millrace.sql.generic.value.Queries;
import dev.millrace.sql.generic.value.SqlColumn;
import dev.millrace.sql.jdbc.Session;
import dev.millrace.sql.jdbc.Sessions;
import dev.millrace.sql.jdbc.Sql;
import dev.millrace.sql.jdbc.SqlCursorColumn;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** A cursor in a database of which nothing is known but its driver. */
final class GenericCursor extends SqlCursorColumn {
    private final Session session;
    private final Features features;
    private final String timeLiteral;

    GenericCursor(
            Sessions sessions,
            Session session,
            Features features,
            CursorScale scale,
            SqlColumn stored,
            String from,
            Reading reading) {
        super(scale, features.name(stored.name()), from, reading);
        this.session = session;
        this.features = features;
        String standard = scale == CursorScale.DATE ? "DATE ?" : "TIMESTAMP ?";
        boolean understood = scale == CursorScale.NUMBER
                || Sql.tried(() -> session.any(from + " AND 1 = 0 AND " + column + " > "
                                + standard.replace("?", Sql.literal(scale.format(BigDecimal.ZERO)))))
                        .isPresent();
        timeLiteral = understood ? standard : "CAST(? AS " + new TypeNames(sessions, features).spell(stored) + ")";
    }

    @Override
    protected <T> T now(Function<Session, T> work) {
        return work.apply(session);
    }

    @Override
    protected String literal(BigDecimal value) {
        return scale() == CursorScale.NUMBER ? super.literal(value) : timeLiteral.replace("?", super.literal(value));
    }

    @Override
    public Optional<BigDecimal> highest(CursorRange range, int skipped) {
        return Queries.over(session, "SELECT MAX(" + column + ") FROM " + rowsIn(range), result -> {
            List<Cell> cells = features.cells(SqlColumn.allOf(result.getMetaData()));
            result.next();
            return Optional.ofNullable(
                            Cell.texts(cells, Cell.readAll(cells, result, 1)).get(0))
                    .flatMap(this::parse);
        });
    }
}
