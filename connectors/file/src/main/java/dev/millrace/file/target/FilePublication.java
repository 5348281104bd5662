package dev.millrace.file.target;

import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.error.TransientException;
import dev.millrace.sdk.state.Checkpoint;
import dev.millrace.sdk.state.StateStore;
import dev.millrace.sdk.target.Outcome;
import dev.millrace.sdk.target.Publication;
import dev.millrace.sdk.target.Staged;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Staging files that are complete and on disk. The commit of their checkpoints is what publishes them. */
final class FilePublication implements Publication {
    private final List<FileLoad> loads = new ArrayList<>();
    private final List<Outcome> outcomes = new ArrayList<>();
    private final StateStore state;

    FilePublication(List<Staged> staged, StateStore state) {
        this.state = state;
        for (Staged table : staged) {
            FileLoad load = (FileLoad) table.load();
            loads.add(load);
            outcomes.add(load.finish(table));
        }
    }

    @Override
    public List<Outcome> outcomes() {
        return List.copyOf(outcomes);
    }

    @Override
    public void commit(List<Checkpoint> checkpoints) {
        List<Path> folders = loads.stream()
                .map(load -> load.file().folder())
                .distinct()
                .sorted()
                .toList();
        FolderLock.hold(folders, () -> {
            loads.forEach(FileLoad::prepareCommit);
            loads.forEach(load -> load.setCommitInDoubt(true));
            try {
                state.commit(checkpoints);
            } catch (MillraceException failure) {
                // After a transient failure the commit may yet happen. After any other, the state knows.
                loads.forEach(
                        load -> load.setCommitInDoubt(failure instanceof TransientException || load.isPublished()));
                throw failure;
            }
            loads.forEach(FileLoad::rename);
        });
    }

    @Override
    public void close() {
        loads.forEach(FileLoad::discard);
    }
}
