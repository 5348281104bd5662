package dev.millrace.engine.run;

import dev.millrace.engine.carry.Carrier;
import dev.millrace.engine.flow.Rules;
import dev.millrace.engine.plan.ColumnPlan;
import dev.millrace.engine.plan.Planner;
import dev.millrace.engine.plan.Problems;
import dev.millrace.engine.plan.TablePlan;
import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.schema.Typing;
import dev.millrace.sdk.source.ScanRequest;
import dev.millrace.sdk.source.Source;
import dev.millrace.sdk.state.Claim;
import dev.millrace.sdk.structure.Caveat;
import dev.millrace.sdk.structure.Structure;
import dev.millrace.sdk.target.Forecast;
import dev.millrace.sdk.target.LoadRequest;
import dev.millrace.sdk.target.Target;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Plans as an attempt does, and then asks the target about the loads instead of beginning them. */
final class DryRun {
    private final Run run;
    private final Source source;
    private final Target target;
    private final Rules rules;
    private final Problems problems = new Problems();

    DryRun(Run run, Source source, Target target) {
        this.run = run;
        this.source = source;
        this.target = target;
        rules = run.flow().rules();
    }

    Outlook outlook() {
        target.expectNoLoads();
        source.expectReaders(1);
        Planner planner = new Planner(run.flow(), run.flowName(), source, target, true, run::notice);
        List<TablePlan> found = planner.plan(selection -> true, problems);
        found.forEach(plan -> problems.check(() -> run.refuseSelfCopy(plan, target)));
        problems.check(() -> run.narrowing().review(source, target, found));
        Carrier carrier = new Carrier(found, source, target, run.flow().mapping());
        List<TablePlan> plans = found.stream().map(carrier::shape).toList();
        Forecast forecast = problems.attempt(() -> target.foresee(plans.stream()
                        .map(plan -> request(plan, carrier.structure(plan)))
                        .toList()))
                .orElse(Forecast.CLEAR);
        forecast.problems().forEach(problem -> problems.add(new MillraceException(problem)));
        List<Outlook.Entry> entries = plans.stream()
                .map(plan -> new Outlook.Entry(
                        plan.source().name(),
                        plan.name(),
                        action(plan),
                        rules.effectiveMode(),
                        plan.key(),
                        estimate(plan)))
                .toList();
        Map<TableName, List<Caveat>> caveats = new LinkedHashMap<>();
        plans.forEach(plan -> caveats.put(
                plan.name(),
                Stream.concat(
                                carrier.structure(plan).caveats().stream(),
                                forecast.caveats().getOrDefault(plan.name(), List.of()).stream())
                        .toList()));
        List<String> warnings = Stream.concat(plans.stream().flatMap(DryRun::narrowings), forecast.warnings().stream())
                .toList();
        return new Outlook(
                entries, forecast.statements(), new Caveats(caveats, carrier.others()), problems.all(), warnings);
    }

    private LoadRequest request(TablePlan plan, Structure structure) {
        return new LoadRequest(
                new Claim(run.flowName(), plan.name(), run.id(), 0),
                plan.table(),
                structure,
                plan.existing(),
                plan.widened(),
                plan.relaxed(),
                rules.effectiveMode(),
                null,
                plan.created(),
                plan.repeatedKeys(!rules.key().isEmpty()),
                source.traits().fileLike(),
                false,
                false,
                false,
                null,
                rules.maxRejects(),
                null,
                run.flow().upkeep().deletes(),
                null,
                false);
    }

    private long estimate(TablePlan plan) {
        ScanRequest all = new ScanRequest(plan.selection(), plan.readColumns(), Set.of(), false);
        return problems.attempt(() -> run.narrowing()
                        .estimate(plan)
                        .orElseGet(() -> source.scan(all).estimatedRows()))
                .orElse(0L);
    }

    private static Outlook.Action action(TablePlan plan) {
        if (plan.existing() == null) {
            return Outlook.Action.CREATE;
        }
        return plan.alters() ? Outlook.Action.ALTER : Outlook.Action.REFRESH;
    }

    /** The columns that take less than their source allows. */
    private static Stream<String> narrowings(TablePlan plan) {
        List<String> warnings = new ArrayList<>();
        for (ColumnPlan column : plan.columns()) {
            Column from = plan.original(column);
            Column to = column.written();
            String subject = "Column " + to.name() + " of " + plan.name();
            if (from.typing() != Typing.UNKNOWN && !to.type().holds(from.type())) {
                warnings.add(subject + " is " + to.typeName() + " and its source is " + from.typeName()
                        + ", so values that do not fit will be rejected.");
            }
            if (from.nullable() && !to.nullable() && !plan.key().contains(to.name())) {
                warnings.add(subject + " is NOT NULL and its source is not, so rows with NULL there will be rejected.");
            }
        }
        return warnings.stream();
    }
}
