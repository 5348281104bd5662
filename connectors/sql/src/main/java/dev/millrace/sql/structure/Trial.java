package dev.millrace.sql.structure;

import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.error.TransientException;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sql.jdbc.Session;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.stream.Stream;

/** Runs definitions that the database may refuse, so that a refusal costs nothing else. */
public final class Trial {
    private final Session session;
    private final Blueprint blueprint;
    private final boolean undoable;

    /** Where definitions are {@code undoable}, the session must be in a transaction. */
    Trial(Session session, Blueprint blueprint, boolean undoable) {
        this.session = session;
        this.blueprint = blueprint;
        this.undoable = undoable;
    }

    public Session session() {
        return session;
    }

    /** Runs statements that must succeed. */
    void require(List<String> statements) {
        blueprint.together(statements).forEach(session::execute);
    }

    /** Runs statements, all or none, and says why if it was none. */
    Optional<MillraceException> attempt(List<String> statements) {
        if (statements.stream().anyMatch(statement -> statement.indexOf(0) >= 0)) {
            return Optional.of(new MillraceException("it holds a NUL character"));
        }
        try {
            require(
                    undoable
                            ? Stream.of(
                                            List.of("SAVEPOINT millrace"),
                                            statements,
                                            List.of("RELEASE SAVEPOINT millrace"))
                                    .flatMap(List::stream)
                                    .toList()
                            : statements);
            return Optional.empty();
        } catch (MillraceException failure) {
            if (failure instanceof TransientException
                    || !(failure.getCause() instanceof SQLException cause && blueprint.blamesStatement(cause))) {
                throw failure;
            }
            if (undoable) {
                session.execute("ROLLBACK TO SAVEPOINT millrace");
                session.execute("RELEASE SAVEPOINT millrace");
            }
            return Optional.of(failure);
        }
    }

    /** Runs pieces all at once, or failing that one by one, and returns those that were refused. */
    Map<Piece, MillraceException> each(List<Piece> pieces) {
        Map<Piece, MillraceException> refused = new LinkedHashMap<>();
        List<String> all = pieces.stream().map(Piece::sql).toList();
        // Those that went before a refused one would stay, and be refused themselves the second time.
        boolean allOrNone =
                pieces.size() > 1 && (undoable || blueprint.together(all).size() == 1);
        if (!allOrNone || attempt(all).isPresent()) {
            pieces.forEach(piece -> attempt(List.of(piece.sql())).ifPresent(failure -> refused.put(piece, failure)));
        }
        return refused;
    }

    /** The database's own words, without the endpoint before them and the hidden name that the table had. */
    String reason(MillraceException failure) {
        return String.valueOf(failure.getMessage())
                .replaceFirst("^\\w+:\\S+: ", "")
                .replaceAll(
                        TableName.RESERVED_PREFIX + "stage_\\w+",
                        Matcher.quoteReplacement(blueprint.table.name().name()))
                .replaceFirst("\\.$", "");
    }
}
