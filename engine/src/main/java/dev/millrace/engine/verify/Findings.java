package dev.millrace.engine.verify;

import dev.millrace.engine.verify.value.Cells;
import dev.millrace.sdk.target.RepeatedKeys;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ObjLongConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Counts one table's differences, and keeps the first examples. For one thread. */
final class Findings {
    private final Layout layout;
    private final int limit;
    private final boolean supersedes;
    private final Extras extras;
    private final ObjLongConsumer<Entry> onMissing;
    private final Map<Flaw, Long> flaws = new EnumMap<>(Flaw.class);
    private final Map<Flaw, List<Finding>> examples = new EnumMap<>(Flaw.class);
    private final long[] changed;
    private long unmatched;
    private long superseded;

    Findings(Job job, Layout layout, Extras extras, ObjLongConsumer<Entry> onMissing) {
        this.layout = layout;
        this.extras = extras;
        this.onMissing = onMissing;
        limit = job.method().examples();
        supersedes = layout.plan().repeatedKeys(!job.flow().rules().key().isEmpty()) == RepeatedKeys.SUPERSEDED;
        changed = new long[layout.columns().size()];
    }

    void add(Flaw flaw, Entry row, long copies) {
        if (count(flaw, copies)) {
            keep(flaw, row, copies, List.of(), row.problem());
        }
        if (flaw == Flaw.MISSING) {
            onMissing.accept(row, copies);
        }
    }

    /** Takes a row that only the target has. */
    void unmatched(Entry row, long copies) {
        unmatched += copies;
        extras.judge(row, copies, this::extra);
    }

    /** Takes a source's row whose key a later one has too. */
    void repeated(Entry row) {
        if (supersedes) {
            superseded++;
        } else if (count(Flaw.REJECTED, 1)) {
            keep(Flaw.REJECTED, row, 1, List.of(), "a later row has the same key in the target");
        }
    }

    void differing(Entry source, Entry target, long copies) {
        boolean shown = count(Flaw.DIFFERING, copies);
        List<Finding.Change> changes = new ArrayList<>();
        byte[] wanted = source.bytes();
        byte[] held = target.bytes();
        for (int column = 0, left = 0, right = 0; column < changed.length; column++) {
            if (!Arrays.equals(wanted, left, Cells.end(wanted, left), held, right, Cells.end(held, right))) {
                changed[column] += copies;
                // A NULL in an unreadable row may stand for the value that is unreadable.
                if (shown && !(target.hasProblem() && Cells.isNull(held, right))) {
                    changes.add(Excerpts.change(
                            layout.written(column), text(source, left, column), text(target, right, column)));
                }
            }
            left = source.next(left);
            right = target.next(right);
        }
        if (shown) {
            keep(Flaw.DIFFERING, source, copies, changes, target.problem());
        }
    }

    Differences conclude(long sourceRows, long targetRows, boolean hashedInServers) {
        extras.flush(this::extra);
        long ignored = unmatched - flaws.getOrDefault(Flaw.EXTRA, 0L);
        Map<String, Long> columns = new LinkedHashMap<>();
        IntStream.range(0, changed.length)
                .filter(column -> changed[column] > 0)
                .forEach(column -> columns.put(layout.written(column).name(), changed[column]));
        List<Finding> all = examples.values().stream().flatMap(List::stream).toList();
        return new Differences(
                sourceRows, targetRows - ignored, ignored, superseded, flaws, columns, all, hashedInServers);
    }

    private void extra(Entry row, long copies) {
        add(Flaw.EXTRA, row, copies);
    }

    /** Returns whether there is room for another example. */
    private boolean count(Flaw flaw, long copies) {
        flaws.merge(flaw, copies, Long::sum);
        return examples.getOrDefault(flaw, List.of()).size() < limit;
    }

    private void keep(Flaw flaw, Entry row, long copies, List<Finding.Change> changes, @Nullable String reason) {
        Map<String, @Nullable String> key = new LinkedHashMap<>();
        for (int column = 0, at = 0; column < layout.keyWidth(); column++, at = row.next(at)) {
            key.put(layout.written(column).name(), Excerpts.start(layout.written(column), text(row, at, column)));
        }
        examples.computeIfAbsent(flaw, first -> new ArrayList<>()).add(new Finding(flaw, key, copies, changes, reason));
    }

    private @Nullable String text(Entry row, int at, int column) {
        return Cells.text(row.bytes(), at, layout.written(column).type());
    }
}
