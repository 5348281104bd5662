package dev.millrace.engine.stream;

import static java.util.Objects.requireNonNull;

import dev.millrace.engine.plan.TablePlan;
import dev.millrace.engine.plan.Terms;
import dev.millrace.engine.run.Replication;
import dev.millrace.engine.stream.apply.Books;
import dev.millrace.engine.stream.gather.Segment;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.state.Checkpoint;
import dev.millrace.sdk.state.Claim;
import dev.millrace.sdk.state.Counts;
import dev.millrace.sdk.state.Published;
import dev.millrace.sdk.state.TableState;
import dev.millrace.sdk.target.Target;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A flow's position and its tables' states, for as long as one claim lasts. */
final class Register implements Books {
    private final StreamRun run;
    private final Target target;
    private final Survey survey;
    private final Claim claim;
    private final Map<TableName, TableState> states;
    private final Set<TableName> outdated = new HashSet<>();
    private Bookmark bookmark;

    /** Claims the flow, which settles any commit that was in doubt, and only then reads where it stands. */
    Register(StreamRun run, Target target, Survey survey) {
        this.run = run;
        this.target = target;
        this.survey = survey;
        claim = run.claim(target);
        Roll roll = Roll.read(target, run.flowName());
        states = new HashMap<>(roll.states());
        bookmark = roll.bookmark()
                .map(stored -> new Bookmark(
                        stored.mechanism(), source(), stored.id(), stored.lineage(), stored.position(), stored.time()))
                .orElseGet(this::blank);
    }

    Bookmark bookmark() {
        return bookmark;
    }

    Segment.Mark mark() {
        return new Segment.Mark(bookmark.position(), bookmark.time());
    }

    @Nullable
    Published last(TableName table) {
        TableState state = states.get(table);
        return state == null ? null : state.published();
    }

    /** The tables that are recorded as being in step. */
    Set<TableName> members() {
        return new Roll(states, Optional.of(bookmark)).members().keySet();
    }

    /** Gives up the position, so that no table is in step any more. */
    void reset() {
        bookmark = blank();
        advance(mark());
    }

    void advance(Segment.Mark mark) {
        run.control().shield(() -> target.state().commit(List.of(checkpoint(mark))));
        advanced(mark);
    }

    void advanced(Segment.Mark mark) {
        bookmark = bookmark.at(mark.position(), mark.time());
    }

    /** Records that tables are out of step, which must come before the position passes any of their changes. */
    void expel(Collection<TableName> tables) {
        List<Checkpoint> checkpoints = new ArrayList<>();
        for (TableName table : members().stream().filter(tables::contains).toList()) {
            Published last = requireNonNull(last(table));
            Published none = last.movedTo(claim.run(), "");
            checkpoints.add(Checkpoint.ofState(target.state().claim(claim.flow(), table, claim.run(), false), none));
        }
        if (!checkpoints.isEmpty()) {
            checkpoints.add(checkpoint(mark()));
            run.control().shield(() -> target.state().commit(checkpoints));
            states.putAll(Roll.read(target, run.flowName()).states());
        }
    }

    /** Has a table's next commit say that it must be loaded, whatever shape it has by then. */
    void outdate(TableName table) {
        outdated.add(table);
    }

    /** What says of a table that has just been loaded that it is in step. */
    String position(TablePlan plan) {
        return new Membership(bookmark.lineage(), survey.shape(plan)).position();
    }

    @Override
    public Claim claim() {
        return claim;
    }

    @Override
    public Claim claim(TableName table) {
        Claim own = target.state().claim(claim.flow(), table, claim.run(), false);
        if (target.state()
                .find(claim.flow(), table)
                .flatMap(state -> Membership.of(state.published()))
                .isEmpty()) {
            throw new StartOver("Another run has loaded " + table);
        }
        return own;
    }

    @Override
    public boolean hasRejects(TableName table) {
        TableState state = states.get(table);
        return state != null && state.rejects() > 0;
    }

    @Override
    public Published published(TablePlan plan, Counts counts, String identity) {
        return new Published(
                claim.run(),
                plan.origin(),
                Terms.definition(run.flow(), plan),
                run.mode(),
                identity,
                plan.created(),
                isOutdated(plan.name())
                        ? Membership.outdated(bookmark.lineage()).position()
                        : position(plan),
                Instant.now(),
                counts);
    }

    boolean isOutdated(TableName table) {
        return outdated.contains(table)
                || Membership.of(last(table)).filter(Membership::isOutdated).isPresent();
    }

    @Override
    public Checkpoint checkpoint(Segment.Mark mark) {
        return bookmark.at(mark.position(), mark.time()).checkpoint(claim, run.mode(), Counts.NONE);
    }

    private String source() {
        return run.connectors().identify(run.flow().source().endpoint());
    }

    private Bookmark blank() {
        return new Bookmark(
                run.mechanism(),
                source(),
                Bookmark.id(run.flow(), run.connectors(), target),
                Replication.newId(),
                "",
                Instant.now());
    }
}
