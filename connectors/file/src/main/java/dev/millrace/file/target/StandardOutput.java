package dev.millrace.file.target;

import dev.millrace.file.disk.ScratchFile;
import dev.millrace.file.encode.Encoder;
import dev.millrace.file.format.Format;
import dev.millrace.sdk.batch.Batch;
import dev.millrace.sdk.batch.ByteSink;
import dev.millrace.sdk.batch.Rows;
import dev.millrace.sdk.connector.Context;
import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.error.TransientException;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.state.Checkpoint;
import dev.millrace.sdk.state.Claim;
import dev.millrace.sdk.state.Mode;
import dev.millrace.sdk.state.Reject;
import dev.millrace.sdk.state.StateStore;
import dev.millrace.sdk.target.ExistingTable;
import dev.millrace.sdk.target.Load;
import dev.millrace.sdk.target.LoadRequest;
import dev.millrace.sdk.target.Outcome;
import dev.millrace.sdk.target.Publication;
import dev.millrace.sdk.target.Staged;
import dev.millrace.sdk.target.Target;
import dev.millrace.sdk.target.Writer;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The process's standard output, as a target for one table. Rows are staged in a temporary file and come out at the end,
 * because a load that starts again or fails could not take them back.
 */
public final class StandardOutput implements Target {
    private static final TableName TABLE = TableName.of("stdout");

    private final OutputStream out;
    private final Style style;
    private final Context context;
    private final StateStore state;

    public StandardOutput(OutputStream out, Style style, Context context) {
        this.out = out;
        this.style = style;
        this.context = context;
        state = context.borrowState(Context.usersStateFile("stdout.db"));
    }

    @Override
    public Traits traits() {
        return new Traits(
                style.format().toString(),
                style.format() == Format.JSONL ? Set.of(Mode.MIRROR, Mode.APPEND) : Set.of(Mode.MIRROR),
                1,
                "",
                true,
                Integer.MAX_VALUE);
    }

    @Override
    public Optional<TableName> onlyTable() {
        return Optional.of(TABLE);
    }

    @Override
    public Optional<ExistingTable> inspect(TableName table) {
        return Optional.empty();
    }

    @Override
    public StateStore state() {
        return state;
    }

    @Override
    public Load begin(LoadRequest request) {
        Encoder encoder = style.format().create(request.table(), style.options(), context::notice);
        state.begin(request.claim());
        return new Printing(request.claim(), encoder, request.mode() == Mode.APPEND);
    }

    @Override
    public Publication publish(List<Staged> loads) {
        Printing load = (Printing) loads.get(0).load();
        return new Publication() {
            @Override
            public List<Outcome> outcomes() {
                return List.of(new Outcome(loads.get(0).rows(), 0, 0, false, List.of(), "", Set.of()));
            }

            /** Printed last, since an engine that is unsure of a commit tries again. */
            @Override
            public void commit(List<Checkpoint> checkpoints) {
                load.complete();
                // What is appended does not come again, so a repeat is better than a gap.
                if (load.appends) {
                    load.print();
                    state.commit(checkpoints);
                    return;
                }
                try {
                    state.commit(checkpoints);
                } catch (TransientException unsure) {
                    throw new MillraceException(unsure.getMessage() + " Nothing was printed.", unsure);
                }
                load.print();
            }

            @Override
            public void close() {
                load.discard();
            }
        };
    }

    @Override
    public void close() {}

    private final class Printing extends ChannelStaging implements Load, DraftWriter.Owner {
        private final Claim claim;
        private final boolean appends;
        private final FileChannel scratch = ScratchFile.open();
        private final Draft draft;
        private ByteSink newStart = new ByteSink(0);
        private long oldStart;

        Printing(Claim claim, Encoder encoder, boolean appends) {
            this.appends = appends;
            this.claim = claim;
            draft = new Draft(encoder, style.compression(), this);
        }

        @Override
        FileChannel channel() {
            return scratch;
        }

        @Override
        public void replaceStart(long length, ByteSink start) {
            oldStart = length;
            newStart = start;
        }

        @Override
        public int writers() {
            return 1;
        }

        @Override
        public Writer writer() {
            return new DraftWriter(draft, this);
        }

        @Override
        public Rows encode(Batch batch) {
            return draft.encode(batch);
        }

        @Override
        public void start() throws IOException {
            if (!draft.isStarted()) {
                draft.start();
            }
        }

        @Override
        public void keep(List<Reject> rejects) {
            state.keep(claim, rejects);
        }

        @Override
        public MillraceException cannotWrite(IOException failure) {
            return ScratchFile.failed(failure);
        }

        void complete() {
            try {
                start();
                draft.finish("");
            } catch (IOException failure) {
                throw cannotWrite(failure);
            }
        }

        void print() {
            try {
                out.write(newStart.array(), 0, newStart.size());
                Channels.newInputStream(scratch.position(oldStart)).transferTo(out);
                out.flush();
            } catch (IOException failure) {
                throw new MillraceException(
                        "Cannot write all the rows to standard output: " + failure.getMessage() + ".", failure);
            }
        }

        @Override
        public void discard() {
            ScratchFile.close(scratch);
        }

        @Override
        public void abandon(boolean resumeLater) {
            discard();
            state.abandon(claim);
        }
    }
}
