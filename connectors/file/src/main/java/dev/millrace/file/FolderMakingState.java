package dev.millrace.file;

import dev.millrace.file.disk.DiskException;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.state.Checkpoint;
import dev.millrace.sdk.state.Claim;
import dev.millrace.sdk.state.Reject;
import dev.millrace.sdk.state.StateStore;
import dev.millrace.sdk.state.StoredReject;
import dev.millrace.sdk.state.TableState;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** The state of a target whose folder is missing. A claim is the first thing written, so that is when the folder is made. */
record FolderMakingState(Path folder, StateStore store) implements StateStore {
    @Override
    public Claim claim(String flow, TableName table, String run, boolean retry) {
        try {
            Files.createDirectories(folder);
        } catch (IOException failure) {
            throw new DiskException("create", folder, failure);
        }
        return store.claim(flow, table, run, retry);
    }

    @Override
    public List<TableState> tables() {
        return store.tables();
    }

    @Override
    public List<TableState> flowsOf(TableName table) {
        return store.flowsOf(table);
    }

    @Override
    public Set<String> loaded(TableName table) {
        return store.loaded(table);
    }

    @Override
    public void rejects(String flow, TableName table, long limit, Consumer<StoredReject> consumer) {
        store.rejects(flow, table, limit, consumer);
    }

    @Override
    public void begin(Claim claim) {
        store.begin(claim);
    }

    @Override
    public void keep(Claim claim, List<Reject> rejects) {
        store.keep(claim, rejects);
    }

    @Override
    public void commit(List<Checkpoint> checkpoints) {
        store.commit(checkpoints);
    }

    @Override
    public void abandon(Claim claim) {
        store.abandon(claim);
    }
}
