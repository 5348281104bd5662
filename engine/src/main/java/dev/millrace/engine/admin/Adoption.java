package dev.millrace.engine.admin;

import static java.util.Objects.requireNonNull;

import dev.millrace.engine.cursor.Position;
import dev.millrace.engine.flow.Flow;
import dev.millrace.engine.open.Connectors;
import dev.millrace.engine.open.Opener;
import dev.millrace.engine.plan.ColumnChoices;
import dev.millrace.engine.plan.ColumnPlan;
import dev.millrace.engine.plan.Planner;
import dev.millrace.engine.plan.Problems;
import dev.millrace.engine.plan.TablePlan;
import dev.millrace.engine.plan.Terms;
import dev.millrace.engine.stream.Bookmark;
import dev.millrace.engine.stream.Membership;
import dev.millrace.engine.stream.Survey;
import dev.millrace.sdk.change.Capture;
import dev.millrace.sdk.change.Mechanism;
import dev.millrace.sdk.change.Tracked;
import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.error.UsageException;
import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.Table;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.source.CursorColumn;
import dev.millrace.sdk.source.CursorRange;
import dev.millrace.sdk.source.Selection;
import dev.millrace.sdk.source.Source;
import dev.millrace.sdk.state.Counts;
import dev.millrace.sdk.state.Published;
import dev.millrace.sdk.target.Target;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Gives a flow its first position without a first load, for a target that was filled in some other way. */
public record Adoption(Flow flow, Connectors connectors, Consumer<String> notices) {
    /**
     * Sets the source up as a first sync would, and records that the target's tables are in step.
     *
     * @param position null for the present or, with a cursor, for the highest value that each table has in the target
     * @return each table's position
     */
    public Map<TableName, String> at(@Nullable String position) {
        if (!flow.upkeep().isIncremental()) {
            throw new UsageException(
                    "Only a flow with --cursor or --changes has a position. Give the flags that its sync will have.");
        }
        try (Opener opener = new Opener(connectors, notices)) {
            Target target = opener.target(flow.target(), flow.state());
            Mechanism mechanism = flow.upkeep().mechanism();
            return mechanism == null
                    ? byCursor(opener, target, position)
                    : byChanges(opener, target, mechanism, position);
        }
    }

    private Map<TableName, String> byChanges(
            Opener opener, Target target, Mechanism mechanism, @Nullable String position) {
        String id = Bookmark.id(flow, connectors, target);
        Supplier<Capture> opening = () -> opener.requireCapture(flow.source(), mechanism, id);
        Capture capture = opening.get();
        List<Tracked> tables = Survey.tracked(survey(target, capture).plans());
        if (Bookmark.find(target, name()).isPresent()) {
            throw hasPosition("The flow");
        }
        Edit edit = new Edit(target.state(), name());
        Edit.Held held = edit.hold(Bookmark.place(target));
        if (Bookmark.of(held.state()).isPresent()) {
            throw hasPosition("The flow");
        }
        String start = capture.prepare(tables, position);
        capture.forget(tables);
        // Being captured is a part of a table's shape.
        Survey prepared = survey(target, opening.get());
        if (!Survey.tracked(prepared.plans()).equals(tables)) {
            throw new MillraceException("The source's tables changed meanwhile. Run it again.");
        }
        Map<TableName, String> positions = new LinkedHashMap<>();
        for (TablePlan plan : prepared.plans()) {
            adopt(edit, plan, new Membership(edit.run(), prepared.shape(plan)).position());
            positions.put(plan.name(), start);
        }
        edit.put(new Bookmark(
                        mechanism, connectors.identify(flow.source().endpoint()), id, edit.run(), start, Instant.now())
                .checkpoint(held.claim(), flow.rules().effectiveMode(), Counts.NONE));
        edit.commit();
        return positions;
    }

    private Survey survey(Target target, Capture capture) {
        Problems problems = new Problems();
        Survey survey = Survey.of(flow, connectors, () -> target, () -> capture, notices, true, problems);
        survey.plans().forEach(plan -> problems.check(() -> requireFilled(plan)));
        survey.refused()
                .forEach(table -> problems.add(new UsageException(
                        String.valueOf(requireNonNull(table.failure()).getMessage()))));
        problems.throwIfAny();
        return survey;
    }

    private Map<TableName, String> byCursor(Opener opener, Target target, @Nullable String position) {
        Source source = opener.source(flow.source());
        List<TablePlan> plans = new Planner(flow, name(), source, target, true, notices).plan();
        plans.forEach(Adoption::requireFilled);
        Map<TableName, String> positions = new LinkedHashMap<>();
        for (TablePlan plan : plans) {
            if (target.state().find(name(), plan.name()).stream()
                    .anyMatch(state -> state.published() != null
                            && Position.isCursor(state.published().position()))) {
                throw hasPosition("Table " + plan.name());
            }
            positions.put(plan.name(), start(source, plan, position).toString());
        }
        Edit edit = new Edit(target.state(), name());
        plans.forEach(plan -> adopt(edit, plan, requireNonNull(positions.get(plan.name()))));
        edit.commit();
        return positions;
    }

    private Position start(Source source, TablePlan plan, @Nullable String given) {
        Column column = ColumnChoices.find(requireNonNull(flow.upkeep().cursor()), plan.source())
                .orElseThrow(() -> new UsageException("Table " + plan.source().name() + " has no column "
                        + flow.upkeep().cursor()
                        + ". Name another with --cursor, or leave the table out with --exclude."));
        CursorColumn cursor = source.cursor(plan.selection(), column)
                .orElseThrow(() -> new UsageException(flow.source() + " cannot be read by a cursor."));
        Optional<String> highest = given != null
                ? Optional.of(given)
                : plan.startsEmpty() ? highest(cursor) : highestInTarget(plan, column);
        Position start = highest.map(Position::parse).orElseGet(() -> new Position(null, Map.of()));
        if (start.value() != null && cursor.scale().parse(start.value()).isEmpty()) {
            throw new UsageException(start.value() + " is no value of column " + column.name() + " of "
                    + plan.source().name() + ", which is " + column.typeName() + ". Give one with --position.");
        }
        return start;
    }

    /** The source's own would pass over whatever has changed since the target was filled. */
    private Optional<String> highestInTarget(TablePlan plan, Column column) {
        try (Opener opener = new Opener(connectors, notice -> {})) {
            Source stored = opener.readBack(flow.target());
            Selection selection = Selection.of(plan.name());
            Table table = stored.describe(selection);
            return highest(plan.columns().stream()
                    .filter(each -> each.read().name().equals(column.name()))
                    .findFirst()
                    .flatMap(each -> table.column(each.written().name()))
                    .flatMap(copy -> stored.cursor(selection, copy))
                    .orElseThrow(() -> new UsageException("The target cannot tell the highest " + column.name()
                            + " that " + plan.name() + " has. Give it with --position.")));
        }
    }

    private static Optional<String> highest(CursorColumn cursor) {
        return cursor.highest(CursorRange.VALUES, 0).map(cursor.scale()::format);
    }

    private void adopt(Edit edit, TablePlan plan, String position) {
        edit.adopt(
                plan.name(),
                new Published(
                        edit.run(),
                        plan.origin(),
                        Terms.definition(flow, plan),
                        flow.rules().effectiveMode(),
                        requireNonNull(plan.existing()).identity(),
                        plan.created(),
                        position,
                        Instant.now(),
                        Counts.NONE));
    }

    private static void requireFilled(TablePlan plan) {
        if (plan.existing() == null) {
            throw new UsageException("The target has no table " + plan.name()
                    + ". Make it first, leave it out with --exclude, or let sync load it.");
        }
        for (ColumnPlan column : plan.columns()) {
            if (column.change() == ColumnPlan.Change.ADD) {
                throw new UsageException("Table " + plan.name() + " lacks column "
                        + column.written().name()
                        + " in the target. Leave it out with --exclude-columns, or let sync load the table.");
            }
        }
    }

    private static UsageException hasPosition(String subject) {
        return new UsageException(subject
                + " has a position already. Move it with millrace state set, or forget it with millrace state reset.");
    }

    private String name() {
        return connectors.nameOf(flow);
    }
}
