package dev.millrace.engine.plan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.millrace.engine.flow.Flow;
import dev.millrace.engine.flow.Upkeep;
import dev.millrace.sdk.error.UsageException;
import dev.millrace.sdk.state.Deletes;
import dev.millrace.sdk.state.Published;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** What a position rests on. Rows before it were read on these terms, so it means nothing on any others. */
public final class Terms {
    private static final String PREFIX = "terms: ";

    private Terms() {}

    /** What to record as a load's {@link Published#definition}. */
    public static String definition(Flow flow, TablePlan plan) {
        String terms = of(flow, plan).entrySet().stream()
                .map(term -> term.getKey() + "=" + URLEncoder.encode(term.getValue(), UTF_8))
                .collect(joining(" ", PREFIX, "\n"));
        return (flow.upkeep().isIncremental() ? terms : "") + plan.definition();
    }

    /** Refuses to go on from a load that had other terms. */
    public static void requireSame(Flow flow, TablePlan plan, Published last) {
        Map<String, String> now = of(flow, plan);
        String first = last.definition().lines().findFirst().orElse("");
        for (String term :
                first.startsWith(PREFIX) ? first.substring(PREFIX.length()).split(" ") : new String[0]) {
            String name = term.substring(0, term.indexOf('='));
            String before = URLDecoder.decode(term.substring(name.length() + 1), UTF_8);
            if (!before.equals(now.get(name))) {
                throw new UsageException("The " + name + " of " + plan.name() + " changed from \"" + before + "\" to \""
                        + now.get(name) + "\" since it was loaded. Go back, or load it again with --full-refresh.");
            }
        }
    }

    private static Map<String, String> of(Flow flow, TablePlan plan) {
        Upkeep upkeep = flow.upkeep();
        Map<String, String> terms = new LinkedHashMap<>();
        terms.put("source", plan.origin());
        terms.put("filter", Objects.requireNonNullElse(plan.selection().filter(), ""));
        terms.put("columns", new ColumnChoices(flow.pick(), flow.mapping(), List.of()).terms(plan.source()));
        terms.put("key", String.join(",", plan.key()));
        terms.put(
                "mode", flow.rules().effectiveMode() + (upkeep.deletes() == Deletes.SOFT ? " with soft deletes" : ""));
        terms.put(
                "tracking",
                upkeep.cursor() == null ? "--changes " + upkeep.mechanism() : "--cursor " + upkeep.cursor());
        return terms;
    }
}
