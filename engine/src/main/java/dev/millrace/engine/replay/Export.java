package dev.millrace.engine.replay;

import dev.millrace.engine.plan.Procedure;
import dev.millrace.sdk.state.StateStore;
import dev.millrace.sdk.state.StoredReject;
import dev.millrace.sdk.state.TableState;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Rejects that were written out as a file.
 *
 * @param leftOut how many others were not, because they have another layout and so cannot share the file
 */
public record Export(long records, long leftOut) {
    /** Writes the wanted rejects of a table that have the layout of the first, and notes which they were. */
    public static Export write(
            StateStore store, TableState table, Predicate<StoredReject> wanted, Supplier<OutputStream> out) {
        List<String> procedures = new ArrayList<>();
        long[] all = {0};
        store.rejects(table.flow(), table.table(), stored -> {
            if (wanted.test(stored) && all[0]++ == 0) {
                procedures.add(stored.reject().procedure());
            }
        });
        if (procedures.isEmpty()) {
            return new Export(0, 0);
        }
        List<Long> ids = new ArrayList<>();
        try (RejectFile file =
                new RejectFile(out.get(), Procedure.parse(procedures.get(0)).recipe())) {
            store.rejects(table.flow(), table.table(), stored -> {
                if (wanted.test(stored) && procedures.contains(stored.reject().procedure())) {
                    file.add(stored.reject().record());
                    ids.add(stored.id());
                }
            });
        } catch (IOException failure) {
            throw RejectFile.cannotWrite(failure);
        }
        store.markExported(table.flow(), table.table(), ids);
        return new Export(ids.size(), all[0] - ids.size());
    }
}
