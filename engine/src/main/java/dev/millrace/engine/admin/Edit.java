package dev.millrace.engine.admin;

import dev.millrace.engine.run.Replication;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.state.Checkpoint;
import dev.millrace.sdk.state.Claim;
import dev.millrace.sdk.state.Published;
import dev.millrace.sdk.state.StateStore;
import dev.millrace.sdk.state.TableState;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** A change by hand to a flow's state. It claims what it changes, which stops a run of the flow, and commits all or nothing. */
final class Edit {
    private final StateStore store;
    private final String flow;
    private final String run = Replication.newId();
    private final List<Checkpoint> checkpoints = new ArrayList<>();

    /** A table whose state no run can change any more. */
    record Held(Claim claim, TableState state) {}

    Edit(StateStore store, String flow) {
        this.store = store;
        this.flow = flow;
    }

    String run() {
        return run;
    }

    Held hold(TableName table) {
        Claim claim = store.claim(flow, table, run, false);
        TableState state = store.find(flow, table).orElseThrow();
        if (state.loading()) {
            // Its rejects would show with the commit.
            store.abandon(claim);
        }
        return new Held(claim, state);
    }

    /** Changes the position of a table that has been published. That says nothing about whose rows it holds. */
    void move(Held held, String position) {
        Published last = held.state().published();
        if (last != null) {
            put(Checkpoint.ofState(held.claim(), last.movedTo(run, position)));
        }
    }

    /** Records a table's rows as the flow's own, as a load would. */
    void adopt(TableName table, Published published) {
        Held held = hold(table);
        put(held, published, !held.state().latest());
    }

    private void put(Held held, Published published, boolean takesOver) {
        put(new Checkpoint(
                held.claim(), published, List.of(), false, Set.of(), false, null, takesOver ? null : Set.of()));
    }

    void put(Checkpoint checkpoint) {
        checkpoints.add(checkpoint);
    }

    void commit() {
        store.commit(checkpoints);
    }
}
