package dev.millrace.file.format.csv;

import dev.millrace.file.typing.Conventions;
import dev.millrace.file.typing.Evidence;
import dev.millrace.file.typing.Reading;
import dev.millrace.sdk.batch.Batch;
import dev.millrace.sdk.batch.Vector;
import dev.millrace.sdk.parser.Form;
import dev.millrace.sdk.schema.DataType;
import dev.millrace.sdk.schema.Kind;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Watches the text columns of a file that is being written for one that our own reader would change: one whose values
 * all look like regional numbers or dates, or like anything typed apart from empty strings. Threads may share it.
 */
final class Lookalikes {
    private final Map<Integer, Evidence> columns = new HashMap<>();
    private final Set<Integer> withEmptyStrings = new HashSet<>();

    Lookalikes(List<DataType> types) {
        for (int column = 0; column < types.size(); column++) {
            Kind kind = types.get(column).kind();
            if (kind == Kind.TEXT || kind == Kind.NATIVE) {
                columns.put(column, new Evidence(Conventions.NONE));
            }
        }
    }

    /** Most text columns prove harmless with their first value, and cost nothing after it. */
    void observe(Batch batch) {
        for (int column : undecided()) {
            Vector values = batch.column(column);
            Evidence evidence = new Evidence(Conventions.NONE);
            boolean emptyString = false;
            for (int row = 0; row < batch.size() && !evidence.isText(); row++) {
                if (values.start(row) < values.end(row)) {
                    evidence.observe(Form.PLAIN, values.bytes(), values.start(row), values.end(row));
                } else {
                    emptyString |= !values.isNull(row);
                }
            }
            add(column, evidence, emptyString);
        }
    }

    private synchronized List<Integer> undecided() {
        return List.copyOf(columns.keySet());
    }

    private synchronized void add(int column, Evidence more, boolean emptyString) {
        Evidence evidence = columns.get(column);
        if (evidence != null) {
            evidence.add(more);
            if (evidence.isText()) {
                columns.remove(column);
            } else if (emptyString) {
                withEmptyStrings.add(column);
            }
        }
    }

    synchronized boolean found() {
        for (Map.Entry<Integer, Evidence> column : columns.entrySet()) {
            Reading reading =
                    Evidence.readings(List.of(column.getValue()), false).get(0);
            boolean typed = reading.type().kind() != Kind.TEXT;
            if (reading.notation() != null || (typed && withEmptyStrings.contains(column.getKey()))) {
                return true;
            }
        }
        return false;
    }
}
