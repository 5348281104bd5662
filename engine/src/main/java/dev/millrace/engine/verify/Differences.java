package dev.millrace.engine.verify;

import java.util.List;
import java.util.Map;

/**
 * What comparing a table's rows has shown.
 *
 * @param target how many of the target's rows the flow answers for
 * @param ignored the target's other rows, which the mode or the filter leaves alone
 * @param superseded the source's rows that give way to a later one with their key
 * @param flaws how many rows have each flaw that any has
 * @param columns how many of the differing rows differ in each column
 * @param examples the first few of each flaw
 */
public record Differences(
        long source,
        long target,
        long ignored,
        long superseded,
        Map<Flaw, Long> flaws,
        Map<String, Long> columns,
        List<Finding> examples,
        boolean hashedInServers) {
    public long count(Flaw flaw) {
        return flaws.getOrDefault(flaw, 0L);
    }

    Differences with(List<Finding> newExamples) {
        return new Differences(source, target, ignored, superseded, flaws, columns, newExamples, hashedInServers);
    }
}
