package dev.millrace.flink.job;

import dev.millrace.flink.wire.Bulletins;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.flink.runtime.jobgraph.OperatorID;
import org.apache.flink.runtime.operators.coordination.CoordinationRequest;
import org.apache.flink.runtime.operators.coordination.CoordinationRequestHandler;
import org.apache.flink.runtime.operators.coordination.CoordinationResponse;
import org.apache.flink.runtime.operators.coordination.OperatorCoordinator;
import org.apache.flink.runtime.operators.coordination.OperatorEvent;
import org.jspecify.annotations.Nullable;

/** Keeps the latest news in the JobManager, which is all that a client can reach. */
final class NoticeBoard implements OperatorCoordinator, CoordinationRequestHandler {
    /** An answer waits so long for news. Frequent questions would cost a JobManager more than the rows cost a worker. */
    private static final long LONGEST_WAIT_MILLIS = 1000;

    private Bulletins kept = Bulletins.NONE;
    private CompletableFuture<Bulletins> next = new CompletableFuture<>();

    record Maker(OperatorID id) implements OperatorCoordinator.Provider {
        @Override
        public OperatorID getOperatorId() {
            return id;
        }

        @Override
        public OperatorCoordinator create(OperatorCoordinator.Context context) {
            return new NoticeBoard();
        }
    }

    @Override
    public synchronized void handleEventFromOperator(int slot, int attempt, OperatorEvent event) {
        kept = kept.plus((Bulletins) event);
        answerAll();
    }

    @Override
    public synchronized CompletableFuture<CoordinationResponse> handleCoordinationRequest(CoordinationRequest request) {
        Bulletins.Question question = (Bulletins.Question) request;
        return next.copy()
                .completeOnTimeout(
                        kept, kept.answer(question).frozen().isEmpty() ? LONGEST_WAIT_MILLIS : 0, TimeUnit.MILLISECONDS)
                .thenApply(all -> all.answer(question));
    }

    @Override
    public void checkpointCoordinator(long checkpoint, CompletableFuture<byte[]> result) {
        result.complete(new byte[0]);
    }

    @Override
    public void start() {}

    @Override
    public void close() {
        answerAll();
    }

    @Override
    public void notifyCheckpointComplete(long checkpoint) {}

    @Override
    public void resetToCheckpoint(long checkpoint, byte @Nullable [] state) {}

    @Override
    public void subtaskReset(int slot, long checkpoint) {}

    @Override
    public void executionAttemptFailed(int slot, int attempt, @Nullable Throwable reason) {
        answerAll();
    }

    @Override
    public void executionAttemptReady(int slot, int attempt, OperatorCoordinator.SubtaskGateway gateway) {}

    private synchronized void answerAll() {
        next.complete(kept);
        next = new CompletableFuture<>();
    }
}
