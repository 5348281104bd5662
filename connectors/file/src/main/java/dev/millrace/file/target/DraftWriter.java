package dev.millrace.file.target;

import static java.util.Objects.requireNonNull;

import dev.millrace.sdk.batch.Batch;
import dev.millrace.sdk.batch.EncodedRows;
import dev.millrace.sdk.batch.Rows;
import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.state.Part;
import dev.millrace.sdk.state.Reject;
import dev.millrace.sdk.target.Refusal;
import dev.millrace.sdk.target.Writer;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Adds rows to a draft. */
final class DraftWriter implements Writer {
    private final Draft draft;
    private final Owner owner;
    // Where the rows that are not committed start, or -1 if there are none.
    private long uncommitted = -1;

    /** The load that a draft belongs to. */
    interface Owner {
        /** Starts the draft, unless it has been. */
        void start() throws IOException;

        void keep(List<Reject> rejects);

        MillraceException cannotWrite(IOException failure);

        /** Makes sure that the draft is never published. */
        void discard();
    }

    DraftWriter(Draft draft, Owner owner) {
        this.draft = draft;
        this.owner = owner;
    }

    @Override
    public List<Refusal> write(Rows rows, @Nullable Batch batch) {
        try {
            owner.start();
            uncommitted = uncommitted < 0 ? draft.size() : uncommitted;
            return draft.add((EncodedRows) rows, requireNonNull(batch));
        } catch (IOException failure) {
            throw owner.cannotWrite(failure);
        }
    }

    @Override
    public void keep(List<Reject> rejects) {
        owner.keep(rejects);
    }

    @Override
    public void commit(List<Part> parts) {
        uncommitted = -1;
    }

    @Override
    public void close() {
        try {
            if (uncommitted >= 0 && !draft.cutBackTo(uncommitted)) {
                owner.discard();
            }
        } catch (IOException failure) {
            owner.discard();
        }
    }
}
