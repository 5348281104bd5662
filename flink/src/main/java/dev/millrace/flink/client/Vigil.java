package dev.millrace.flink.client;

import dev.millrace.engine.flow.Cluster;
import dev.millrace.engine.move.Control;
import dev.millrace.engine.run.Report;
import dev.millrace.engine.run.Retries;
import dev.millrace.flink.wire.Bulletins;
import dev.millrace.flink.wire.News;
import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.error.TransientException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.JobStatus;

/** Stays with a job that has been submitted, and says how it has ended. */
record Vigil(Session session, Cluster cluster, JobID job, Watch watch, Control control, Consumer<String> notices) {
    private static final Duration BETWEEN_LOOKS = Duration.ofMillis(50);
    private static final Duration BETWEEN_CENSUSES = Duration.ofSeconds(2);
    private static final int HUNGRY_CENSUSES = 5;
    /** Long enough for a standby JobManager to take over. */
    private static final Duration LONGEST_SILENCE = Duration.ofMinutes(2);

    /** Returns 0 once it has ended or may be left, or the slots to submit it again in if it can never get its own back. */
    int keep(int slots, boolean mayRestart) {
        int fewer = 0;
        int hungry = 0;
        boolean cancelling = false;
        JobStatus before = JobStatus.CREATED;
        long answered = System.nanoTime();
        long counted = answered;
        while (true) {
            try {
                JobStatus status = session.status(job);
                if (status.isGloballyTerminalState()) {
                    return status == JobStatus.CANCELED && !control.isCancelled() ? fewer : 0;
                }
                if (status == JobStatus.RESTARTING && before != status) {
                    notices.accept(Retries.NOTICE
                            + ": the cluster has lost a worker, and starts the run again. Flink's page says why.");
                }
                before = status;
                Bulletins.Question question = watch.question();
                session.ask(job, question).ifPresent(watch::hear);
                if (!question.equals(watch.question())) {
                    // A job that has news has its slots, and a census makes Flink fetch every metric.
                    counted = System.nanoTime();
                    hungry = 0;
                }
                if (System.nanoTime() - counted > BETWEEN_CENSUSES.toNanos()
                        && !cancelling
                        && (mayRestart || !watch.hasStarted())) {
                    counted = System.nanoTime();
                    hungry = session.lacksSlots(job) ? hungry + 1 : 0;
                    fewer = attainable(slots, hungry);
                }
                cancelling |= control.isCancelled() || fewer > 0 || (cluster.detached() && watch.hasFailed());
                if (cancelling && status != JobStatus.CANCELLING) {
                    session.cancel(job);
                }
                if (cluster.detached() && watch.isUnderWay() && !cancelling) {
                    return 0;
                }
                answered = System.nanoTime();
            } catch (TransientException silent) {
                if (control.isCancelled() && cluster.isLocal()) {
                    throw new CancellationException();
                }
                if (control.isCancelled() || System.nanoTime() - answered > LONGEST_SILENCE.toNanos()) {
                    throw new MillraceException(
                            silent.getMessage() + " The job " + job
                                    + " may still be running. Running the flow again takes over from it.",
                            silent);
                }
            }
            LockSupport.parkNanos(BETWEEN_LOOKS.toNanos());
        }
    }

    /** Fewer slots than it has asked for, or 0 if it need not give any up. Jobs that each hold a part of what they need would wait for ever. */
    private int attainable(int slots, int hungry) {
        int all = hungry == 0 ? 0 : session.overview().getNumSlotsTotal();
        return all < slots && watch.hasStarted() ? all : hungry >= HUNGRY_CENSUSES && all > 0 ? slots / 2 : 0;
    }

    Optional<Report> conclude() {
        JobStatus status = session.status(job);
        if (!status.isGloballyTerminalState()) {
            return Optional.empty();
        }
        Verdict verdict = session.verdict(job);
        verdict.lastBulletins().ifPresent(watch::hear);
        News.Ended end = watch.end().orElse(new News.Ended(null, null));
        boolean published = end.report() != null && end.report().failures().isEmpty();
        if (cluster.detached() && watch.hasFailed() && status == JobStatus.CANCELED) {
            throw new MillraceException(
                    "The job " + job + " was not left running, since the flow has failed as it started.");
        }
        if (status == JobStatus.CANCELED && !control.isCancelled() && !published) {
            throw new MillraceException(
                    "The job " + job + " was cancelled on the cluster. Run the flow again to go on.");
        }
        if (status == JobStatus.CANCELED && watch.end().isEmpty() && watch.isUnderWay()) {
            throw new MillraceException(
                    "The job " + job
                            + " was cancelled before it said how far it had got. See what has been published with millrace status.");
        }
        // A run that was cut off with its job has only been cancelled, as far as it knows.
        boolean cutOff = end.failures().stream().allMatch(CancellationException.class::isInstance);
        if (status == JobStatus.FAILED && cutOff && !published) {

            throw new MillraceException("The job " + job + " failed on the cluster: " + verdict.cause()
                    + ". Flink's log has more. Run the flow again to go on.");
        }
        if (end.failure() != null) {
            throw end.failure();
        }
        return Optional.ofNullable(end.report());
    }
}
