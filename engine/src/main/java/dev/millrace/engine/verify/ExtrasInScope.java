package dev.millrace.engine.verify;

import dev.millrace.engine.verify.value.Cells;
import dev.millrace.sdk.schema.DataType;
import dev.millrace.sdk.schema.Kind;
import dev.millrace.sdk.target.Scope;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/** Counts only the rows that the source's filter would let through. The source is asked about many at a time. */
final class ExtrasInScope implements Extras {
    private static final int VALUES_PER_QUESTION = 2000;
    private static final long BYTES_PER_QUESTION = 2 << 20;

    private final Scope scope;
    private final List<DataType> types;
    private final List<Waiting> waiting = new ArrayList<>();
    private final Map<List<@Nullable String>, Integer> distinct = new LinkedHashMap<>();
    private long bytes;

    private record Waiting(Entry row, long copies, int question) {}

    /** For entries that carry the scope's columns, in these types. */
    ExtrasInScope(Scope scope, List<DataType> types) {
        this.scope = scope;
        // A scope takes booleans as 0 and 1.
        this.types = types.stream()
                .map(type -> type.kind() == Kind.BOOLEAN ? DataType.of(Kind.INT64) : type)
                .toList();
    }

    @Override
    public void judge(Entry row, long copies, ObjLongConsumer<Entry> extra) {
        List<@Nullable String> values = new ArrayList<>();
        int at = row.tail();
        for (DataType type : types) {
            at = Cells.end(row.bytes(), at);
            values.add(Cells.text(row.bytes(), at, type));
        }
        if (row.hasProblem() && values.contains(null)) {
            // What the filter looks at may be what is unreadable, so the row cannot be ruled out.
            extra.accept(row, copies);
            return;
        }
        waiting.add(new Waiting(row, copies, distinct.computeIfAbsent(values, unseen -> distinct.size())));
        bytes += row.bytes().length;
        if (distinct.size() >= VALUES_PER_QUESTION || bytes >= BYTES_PER_QUESTION) {
            flush(extra);
        }
    }

    @Override
    public void flush(ObjLongConsumer<Entry> extra) {
        if (waiting.isEmpty()) {
            return;
        }
        BitSet inside = scope.test().apply(List.copyOf(distinct.keySet()));
        waiting.stream()
                .filter(each -> inside.get(each.question()))
                .forEach(each -> extra.accept(each.row(), each.copies()));
        waiting.clear();
        distinct.clear();
        bytes = 0;
    }
}
