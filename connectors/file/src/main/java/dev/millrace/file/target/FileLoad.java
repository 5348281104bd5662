package dev.millrace.file.target;

import static java.util.Objects.requireNonNull;

import dev.millrace.file.disk.DiskException;
import dev.millrace.file.disk.Stamp;
import dev.millrace.file.encode.Encoder;
import dev.millrace.sdk.batch.Batch;
import dev.millrace.sdk.batch.Rows;
import dev.millrace.sdk.connector.Context;
import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.state.Claim;
import dev.millrace.sdk.state.FencedException;
import dev.millrace.sdk.state.Mode;
import dev.millrace.sdk.state.Reject;
import dev.millrace.sdk.state.StateStore;
import dev.millrace.sdk.target.ExistingTable;
import dev.millrace.sdk.target.Load;
import dev.millrace.sdk.target.LoadRequest;
import dev.millrace.sdk.target.Outcome;
import dev.millrace.sdk.target.Staged;
import dev.millrace.sdk.target.Writer;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One table's rows on their way into a staging file. */
final class FileLoad implements Load, DraftWriter.Owner {
    private final LoadRequest request;
    private final TargetFile file;
    private final StateStore state;
    private final Context context;
    private final boolean keepsOld;
    private final Draft draft;
    private final StagingFile staging;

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
        keepsOld = request.mode() == Mode.APPEND && existing != null && !zeroBytes;
        Style style = file.style();
        Encoder encoder =
                keepsOld ? appender() : style.format().create(request.table(), style.options(), context::notice);
        try {
            staging = new StagingFile(file.staging(request.claim()), file.path());
        } catch (IOException failure) {
            throw cannotWrite(failure);
        }
        draft = new Draft(encoder, style.compression(), staging);
    }

    private Encoder appender() {
        if (!file.parse(old -> old.document().encoding().isUtf8())) {
            throw new MillraceException(
                    file.path() + " cannot be appended to: it is not in UTF-8. Convert it, or write to a new file.");
        }
        return file.style().format().append(file, request.table(), file.style().options());
    }

    @Override
    public DiskException cannotWrite(IOException failure) {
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
        return draft.encode(batch);
    }

    @Override
    public Writer writer() {
        return new DraftWriter(draft, this);
    }

    /** Left until there is a row, so that an append with nothing new does not copy the file. */
    @Override
    public void start() throws IOException {
        if (draft.isStarted()) {
            return;
        }
        if (!keepsOld) {
            draft.start();
            return;
        }
        file.expect(basis);
        file.parse(old -> old.with(content -> {
            try {
                draft.start(content, old.document().encoding().mark());
                return draft;
            } catch (IOException failure) {
                throw cannotWrite(failure);
            }
        }));
    }

    @Override
    public void keep(List<Reject> rejects) {
        state.keep(request.claim(), rejects);
    }

    /** Completes the staging file, and works out what renaming it would do. */
    Outcome finish(Staged staged) {
        checkClaim();
        try {
            if (keepsOld && staged.rows() == 0) {
                return leaveUnchanged(0);
            }
            start();
            // A file without bytes is how a failed export looks.
            draft.finish("\n");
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
            return new Outcome(
                    staged.rows(), Math.max(0, before - staged.rows()), before, false, List.of(), identity, Set.of());
        } catch (IOException failure) {
            throw cannotWrite(failure);
        }
    }

    /** A newer run removes this one's staging file or replaces the target, and that should be reported as what it is. */
    private void checkClaim() {
        Claim claim = request.claim();
        if (state.find(claim.flow(), claim.table())
                .filter(flow -> flow.epoch() > claim.epoch())
                .isPresent()) {
            throw new FencedException(claim.table());
        }
    }

    private Outcome leaveUnchanged(long rows) {
        unchanged = true;
        staging.discard();
        return new Outcome(0, 0, rows, false, List.of(), requireNonNull(basis), Set.of());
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
    @Override
    public void discard() {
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
}
