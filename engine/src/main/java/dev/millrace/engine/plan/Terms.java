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
import org.jspecify.annotations.Nullable;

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
        for (Map.Entry<String, String> term : of(last).entrySet()) {
            String name = term.getKey();
            String before = term.getValue();
            if (!before.equals(now.get(name))) {
                throw new UsageException("The " + name + " of " + plan.name() + " changed from \"" + before + "\" to \""
                        + now.get(name) + "\" since it was loaded. Go back, or load it again with --full-refresh.");
            }
        }
    }

    /** The terms of a load by name; none unless it left a position. */
    public static Map<String, String> of(@Nullable Published last) {
        Map<String, String> terms = new LinkedHashMap<>();
        String first = last == null ? "" : last.definition().lines().findFirst().orElse("");
        for (String term :
                first.startsWith(PREFIX) ? first.substring(PREFIX.length()).split(" ") : new String[0]) {
            int equals = term.indexOf('=');
            terms.put(term.substring(0, equals), URLDecoder.decode(term.substring(equals + 1), UTF_8));
        }
        return terms;
    }

    /** The flag by which a load's flow finds changes, with its value; empty if it has none. */
    public static String tracking(@Nullable Published last) {
        return of(last).getOrDefault("tracking", "");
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
