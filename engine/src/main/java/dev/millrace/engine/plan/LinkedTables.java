package dev.millrace.engine.plan;

import dev.millrace.sdk.schema.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Groups tables that foreign keys link, at either end, since those must be published together. */
public final class LinkedTables {
    private LinkedTables() {}

    public static List<List<TablePlan>> group(List<TablePlan> plans) {
        return group(plans, true);
    }

    /** Groups by the target's foreign keys alone. */
    public static List<List<TablePlan>> inTarget(List<TablePlan> plans) {
        return group(plans, false);
    }

    private static List<List<TablePlan>> group(List<TablePlan> plans, boolean inSourceToo) {
        Map<TableName, Integer> bySource = new HashMap<>();
        Map<TableName, Integer> byTarget = new HashMap<>();
        for (int index = 0; index < plans.size(); index++) {
            bySource.put(plans.get(index).source().name(), index);
            byTarget.put(plans.get(index).name(), index);
        }
        int[] leaders = IntStream.range(0, plans.size()).toArray();
        for (int index = 0; index < plans.size(); index++) {
            for (TableName parent : inSourceToo ? plans.get(index).source().parents() : Set.<TableName>of()) {
                leaders[leader(leaders, bySource.getOrDefault(parent, index))] = leader(leaders, index);
            }
            for (TableName parent : plans.get(index).table().parents()) {
                leaders[leader(leaders, byTarget.getOrDefault(parent, index))] = leader(leaders, index);
            }
        }
        Map<Integer, List<TablePlan>> groups = new LinkedHashMap<>();
        for (int index = 0; index < plans.size(); index++) {
            groups.computeIfAbsent(leader(leaders, index), leader -> new ArrayList<>())
                    .add(plans.get(index));
        }
        return List.copyOf(groups.values());
    }

    private static int leader(int[] leaders, int member) {
        int at = member;
        while (leaders[at] != at) {
            leaders[at] = leaders[leaders[at]];
            at = leaders[at];
        }
        return at;
    }
}
