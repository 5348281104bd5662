package dev.millrace.engine.verify;

import dev.millrace.engine.plan.TablePlan;
import dev.millrace.sdk.batch.RawRecord;
import dev.millrace.sdk.state.Reject;
import dev.millrace.sdk.state.StateStore;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Only trying shows what a target's constraints refuse. A sync has tried, so its rejects may say why a row is not there. */
final class KeptRejects {
    private KeptRejects() {}

    /** The same differences, in which an example has the reason for which the flow rejected a row with its key. */
    static Differences explain(Differences rows, StateStore state, String flow, TablePlan plan) {
        Map<String, @Nullable String> reasons = new HashMap<>();
        rows.examples().stream()
                .filter(KeptRejects::isUnexplained)
                .forEach(example -> reasons.put(keyOf(example), null));
        if (reasons.isEmpty() || plan.key().isEmpty()) {
            return rows;
        }
        state.rejects(
                flow,
                plan.name(),
                stored -> reasons.replace(stored.reject().key(), stored.reject().reason()));
        return rows.with(rows.examples().stream()
                .map(example -> {
                    String reason = isUnexplained(example) ? reasons.get(keyOf(example)) : null;
                    return reason == null ? example : example.because("a sync rejected it: " + reason);
                })
                .toList());
    }

    private static boolean isUnexplained(Finding example) {
        return example.reason() == null && (example.flaw() == Flaw.MISSING || example.flaw() == Flaw.DIFFERING);
    }

    private static String keyOf(Finding example) {
        return Reject.storedKey(RawRecord.line(new ArrayList<>(example.row().values())));
    }
}
