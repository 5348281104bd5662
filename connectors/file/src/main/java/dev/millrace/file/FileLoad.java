package dev.millrace.file;

import static java.util.Objects.requireNonNull;

import dev.millrace.file.csv.CsvOutput;
import dev.millrace.file.csv.CsvTable;
import dev.millrace.file.disk.DiskException;
import dev.millrace.file.disk.Stamp;
import dev.millrace.sdk.batch.Batch;
import dev.millrace.sdk.batch.ByteSink;
import dev.millrace.sdk.batch.EncodedRows;
import dev.millrace.sdk.batch.Rows;
import dev.millrace.sdk.connector.Context;
import dev.millrace.sdk.state.Claim;
import dev.millrace.sdk.state.FencedException;
import dev.millrace.sdk.state.Mode;
import dev.millrace.sdk.state.Part;
import dev.millrace.sdk.state.Reject;
import dev.millrace.sdk.state.StateStore;
import dev.millrace.sdk.state.TableState;
import dev.millrace.sdk.target.ExistingTable;
import dev.millrace.sdk.target.Load;
import dev.millrace.sdk.target.LoadRequest;
import dev.millrace.sdk.target.Outcome;
import dev.millrace.sdk.target.Refusal;
import dev.millrace.sdk.target.Staged;
import dev.millrace.sdk.target.Writer;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One table's rows on their way into a staging file. */
final class FileLoad implements Load {
    private final LoadRequest request;
    private final TargetFile file;
    private final StateStore state;
    private final Context context;
    private final CsvOutput output;
    private final StagingFile staging;
    private boolean started;
    private boolean unchanged;
    // The version of the target that the staged rows build on, if they do.
    private @Nullable String basis;
    private volatile boolean commitInDoubt;

    FileLoad(LoadRequest request, TargetFile file, StateStore state, Context context) {
        this.request = request;
        this.file = file;
        this.state = state;
        this.context = context;
        ExistingTable existing = request.existing();
        basis = existing == null ? null : existing.identity();
        boolean zeroBytes = existing != null
                && existing.empty()
                && existing.table().columns().isEmpty();
        if (request.mode() == Mode.APPEND && existing != null && !zeroBytes) {
            try (CsvTable old = file.open()) {
                output = CsvOutput.append(old, request.table());
            }
        } else {
            output = CsvOutput.create(file.path(), request.table(), file.options());
        }
        try {
            staging = new StagingFile(file.staging(request.claim()), file.path());
        } catch (IOException failure) {
            throw cannotWrite(failure);
        }
    }

    private DiskException cannotWrite(IOException failure) {
        return new DiskException("write", file.path(), failure);
    }

    TargetFile file() {
        return file;
    }

    @Override
    public int writers() {
        return 1;
    }

    @Override
    public Rows encode(Batch batch) {
        return output.encode(batch);
    }

    @Override
    public Writer writer() {
        return new RowWriter();
    }

    /** Left until there is a row, so that an append with nothing new does not copy the file. */
    private void start() throws IOException {
        if (!started) {
            started = true;
            if (output.keptBytes() > 0) {
                file.expect(basis);
                staging.copy(file.path(), 0, output.keptBytes());
            }
            staging.write(output.opening());
        }
    }

    /** Completes the staging file, and works out what renaming it would do. */
    Outcome finish(Staged staged) {
        checkClaim();
        try {
            if (output.keptBytes() > 0 && staged.rows() == 0) {
                return leaveUnchanged(0);
            }
            start();
            Optional<CsvOutput.Patch> patch = output.headerPatch();
            if (patch.isPresent()) {
                staging.apply(patch.get());
            }
            long before = 0;
            if (request.mode() == Mode.MIRROR && basis != null) {
                basis = file.identity().orElse(null);
                if (basis != null
                        && Files.size(file.path()) == staging.size()
                        && Files.mismatch(file.path(), staging.path()) < 0) {
                    return leaveUnchanged(staged.rows());
                }
                before = file.countRows();
            }
            if (before > 0 && !staged.mayDelete()) {
                context.notice(
                        file.path() + " is replaced as a whole, so it keeps no earlier version of a rejected row.");
            }
            file.expect(basis);
            staging.seal();
            String identity = Stamp.require(staging.path()).identity();
            return new Outcome(staged.rows(), Math.max(0, before - staged.rows()), before, false, List.of(), identity);
        } catch (IOException failure) {
            throw cannotWrite(failure);
        }
    }

    /** A newer run removes this one's staging file or replaces the target, and that should be reported as what it is. */
    private void checkClaim() {
        Claim claim = request.claim();
        for (TableState flow : state.flowsOf(claim.table())) {
            if (flow.flow().equals(claim.flow()) && flow.epoch() > claim.epoch()) {
                throw new FencedException(claim.table());
            }
        }
    }

    private Outcome leaveUnchanged(long rows) {
        unchanged = true;
        staging.discard();
        return new Outcome(0, 0, rows, false, List.of(), requireNonNull(basis));
    }

    /** The last check before the commit, under the folder's lock. */
    void prepareCommit() {
        checkClaim();
        file.recoverUnderLock();
        file.expect(basis);
    }

    void setCommitInDoubt(boolean inDoubt) {
        commitInDoubt = inDoubt;
    }

    boolean isPublished() {
        return file.isPublished(staging.path());
    }

    void rename() {
        if (!unchanged) {
            file.replaceWith(staging.path());
        }
    }

    /** Removes the staging file, unless a checkpoint may name it. Then the next run renames or removes it. */
    void discard() {
        if (!commitInDoubt) {
            staging.discard();
        }
    }

    @Override
    public void abandon(boolean resumeLater) {
        discard();
        if (!commitInDoubt) {
            state.abandon(request.claim());
        }
    }

    private final class RowWriter implements Writer {
        // Where the rows that are not committed start, or -1 if there are none.
        private long uncommitted = -1;

        @Override
        public List<Refusal> write(Rows rows, @Nullable Batch batch) {
            ByteSink bytes = ((EncodedRows) rows).bytes();
            try {
                start();
                uncommitted = uncommitted < 0 ? staging.size() : uncommitted;
                staging.write(bytes.array(), bytes.size());
                return List.of();
            } catch (IOException failure) {
                throw cannotWrite(failure);
            }
        }

        @Override
        public void keep(List<Reject> rejects) {
            state.keep(request.claim(), rejects);
        }

        @Override
        public void commit(List<Part> parts) {
            uncommitted = -1;
        }

        @Override
        public void close() {
            try {
                if (uncommitted >= 0) {
                    staging.truncate(uncommitted);
                }
            } catch (IOException failure) {
                // The rows cannot be taken back, so make sure that the file is never published.
                staging.discard();
            }
        }
    }
}
