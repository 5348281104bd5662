package dev.millrace.sql.structure;

import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.structure.Caveat;
import dev.millrace.sdk.structure.ForeignKey;
import dev.millrace.sdk.structure.Index;
import dev.millrace.sdk.target.ShortcutFailedException;
import dev.millrace.sql.jdbc.RefusedException;
import dev.millrace.sql.jdbc.Session;
import dev.millrace.sql.jdbc.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Carries out one blueprint, and remembers what has been done. The steps are {@link #create}, the rows, any early work on
 * a large table, {@link #takeName} where that comes before the commit, {@link #finish}, {@link #link} and {@link #validate}.
 */
public final class Construction {
    private final Blueprint blueprint;
    private final boolean undoable;
    private final Set<Index> tried = ConcurrentHashMap.newKeySet();
    private final Set<Index> builtEarly = ConcurrentHashMap.newKeySet();
    private final Set<ForeignKey> linked = ConcurrentHashMap.newKeySet();

    /** Where definitions are {@code undoable}, every step needs a transaction. */
    public Construction(Blueprint blueprint, boolean undoable) {
        this.blueprint = blueprint;
        this.undoable = undoable;
    }

    public List<Caveat> caveats() {
        return blueprint.caveats();
    }

    /** Makes the empty table. If that is refused, each optional clause is tried alone, to find those to do without. */
    public void create(Session session, TableName at) {
        Trial trial = trial(session);
        List<Piece> optional = new ArrayList<>();
        String whole = blueprint.createTable(at, optional::add);
        if (optional.isEmpty()) {
            trial.require(afterSettings(whole));
        } else if (trial.attempt(afterSettings(whole)).isPresent()) {
            String drop = "DROP TABLE " + Sql.name(at);
            trial.require(afterSettings(blueprint.createTable(at, clause -> false), drop));
            for (Piece clause : optional) {
                trial.attempt(List.of(blueprint.createTable(at, clause::equals), drop))
                        .ifPresent(failure -> blueprint.leaveOut(clause, trial.reason(failure)));
            }
            session.execute(blueprint.createTable(at, blueprint::isKept));
        }
    }

    /** The work of indexing the hidden table, in jobs that may run side by side. */
    public List<Consumer<Session>> earlyIndexing(TableName hidden) {
        return blueprint.earlyIndexes().stream()
                .filter(lot -> !lot.isEmpty())
                .<Consumer<Session>>map(lot -> session -> {
                    Trial trial = trial(session);
                    trial.require(blueprint.settings());
                    builtEarly.addAll(
                            build(trial, lot, hidden, index -> blueprint.earlyIndex(index, hidden), List.of()));
                    tried.addAll(lot);
                })
                .toList();
    }

    /** Gives the hidden table its own name and its primary key. */
    public void takeName(Session session, TableName hidden) {
        String rename = "ALTER TABLE " + Sql.name(hidden) + " RENAME TO "
                + Sql.name(blueprint.table.name().name());
        boolean indexed = builtEarly.stream().anyMatch(index -> index.role() == Index.Role.PRIMARY_KEY);
        try {
            trial(session)
                    .require(blueprint
                            .key(indexed)
                            .map(key -> afterSettings(rename, key))
                            .orElse(List.of(rename)));
        } catch (RefusedException refusal) {
            throw keyFailed(refusal);
        }
    }

    /** Adds all that the table still lacks, other than foreign keys. */
    public void finish(Session session, TableName at) {
        List<Piece> rest = Stream.concat(
                        builtEarly.stream()
                                .filter(index -> index.role() != Index.Role.PRIMARY_KEY)
                                .flatMap(index -> blueprint.adopt(index).stream()),
                        blueprint.finishing().stream())
                .toList();
        List<Index> left = blueprint.indexes().stream()
                .filter(index -> !tried.contains(index))
                .toList();
        build(trial(session), left, at, index -> blueprint.index(index, at), rest);
    }

    /**
     * Adds the foreign keys to parents that are ready, unless that has been tried, and returns those that are to be validated.
     *
     * @param places gives the name that a table has at the time
     */
    public List<ForeignKey> link(Session session, Predicate<TableName> ready, UnaryOperator<TableName> places) {
        List<ForeignKey> keys = blueprint.structure.foreignKeys().stream()
                .filter(key -> ready.test(key.parent()) && !linked.contains(key))
                .toList();
        linked.addAll(keys);
        return keys.isEmpty() ? keys : blueprint.link(trial(session), keys, places);
    }

    /** Checks the rows against a foreign key, which stays whatever is found. */
    public void validate(Session session, ForeignKey key, UnaryOperator<TableName> places) {
        TableName at = places.apply(blueprint.table.name());
        Trial trial = trial(session);
        Optional<String> validation = blueprint.validation(key, at);
        Optional<MillraceException> failure = validation.flatMap(statement -> trial.attempt(List.of(statement)));
        if (validation.isEmpty() || failure.isPresent()) {
            Offenders.orphans(session, key, at, places.apply(key.parent()))
                    .or(() -> failure.map(
                            why -> new Caveat(Caveat.Fate.BROKEN, ForeignKey.KIND, key.name(), trial.reason(why))))
                    .ifPresent(blueprint::note);
        }
    }

    /** Builds indexes along with other pieces, and returns those that are there now. */
    private List<Index> build(
            Trial trial, List<Index> indexes, TableName at, Function<Index, Piece> pieceOf, List<Piece> others) {
        Map<Piece, MillraceException> refused = trial.each(
                Stream.concat(indexes.stream().map(pieceOf), others.stream()).toList());
        List<Index> built = new ArrayList<>();
        for (Index index : indexes) {
            MillraceException failure = refused.get(pieceOf.apply(index));
            if (failure == null) {
                built.add(index);
            } else if (index.role() == Index.Role.PRIMARY_KEY) {
                throw failure instanceof RefusedException refusal ? keyFailed(refusal) : failure;
            } else if (failure instanceof RefusedException refusal
                    && refusal.isKeyConflict()
                    && index.sql().isEmpty()) {
                refused.remove(pieceOf.apply(index));
                blueprint.note(Offenders.repeats(trial.session(), index, at));
                built.addAll(build(
                        trial,
                        List.of(new Index(index.name(), Index.Role.PLAIN, index.parts())),
                        at,
                        pieceOf,
                        List.of()));
            }
        }
        refused.forEach((piece, failure) -> blueprint.note(piece.refused(trial.reason(failure))));
        return built;
    }

    private static ShortcutFailedException keyFailed(RefusedException refusal) {
        return new ShortcutFailedException("The key could not be built: " + refusal.getMessage(), refusal);
    }

    private List<String> afterSettings(String... statements) {
        return Stream.concat(blueprint.settings().stream(), Stream.of(statements))
                .toList();
    }

    private Trial trial(Session session) {
        return new Trial(session, blueprint, undoable);
    }
}
