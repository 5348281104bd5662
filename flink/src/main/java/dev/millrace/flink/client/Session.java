package dev.millrace.flink.client;

import static java.util.stream.Collectors.joining;

import dev.millrace.engine.flow.Cluster;
import dev.millrace.flink.wire.Bulletins;
import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.error.TransientException;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.client.program.rest.RestClusterClient;
import org.apache.flink.configuration.ConfigConstants;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.GlobalConfiguration;
import org.apache.flink.configuration.HighAvailabilityOptions;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.runtime.client.JobStatusMessage;
import org.apache.flink.runtime.execution.ExecutionState;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.messages.webmonitor.ClusterOverview;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.runtime.rest.messages.EmptyMessageParameters;
import org.apache.flink.runtime.rest.messages.EmptyRequestBody;
import org.apache.flink.runtime.rest.messages.job.JobDetailsInfo;
import org.apache.flink.util.IOUtils;

/** A client of a session cluster, and that cluster itself if it is local. */
final class Session implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private final Cluster cluster;
    private final Deque<AutoCloseable> closers = new ArrayDeque<>();
    private final RestClusterClient<String> client;

    /** Takes how many slots a local one is to have. */
    Session(Cluster cluster, int slots) {
        this.cluster = cluster;
        try {
            String folder = System.getenv(ConfigConstants.ENV_FLINK_CONF_DIR);
            Configuration settings = folder == null || cluster.isLocal()
                    ? new Configuration()
                    : GlobalConfiguration.loadConfiguration(folder);
            URI address = cluster.isLocal() ? startLocal(slots) : URI.create("http://" + cluster.address());
            settings.set(RestOptions.ADDRESS, cluster.isLocal() ? address.getHost() : cluster.host())
                    .set(RestOptions.PORT, cluster.isLocal() ? address.getPort() : cluster.port())
                    .set(HighAvailabilityOptions.HA_MODE, "NONE")
                    // Flink's own would take a minute to say that an address is mistyped.
                    .set(RestOptions.RETRY_DELAY, Duration.ofMillis(100));
            client = new RestClusterClient<>(settings, "millrace");
            closers.push(client);
        } catch (Exception failure) {
            close();
            throw new MillraceException(
                    "Cannot start Flink's client: " + reason(failure) + ". Check FLINK_CONF_DIR.", failure);
        }
    }

    ClusterOverview overview() {
        return await(client.getClusterOverview());
    }

    /** Those with a name that have not ended. */
    List<JobID> running(String name) {
        return await(client.listJobs()).stream()
                .filter(job ->
                        job.getJobName().equals(name) && !job.getJobState().isGloballyTerminalState())
                .map(JobStatusMessage::getJobId)
                .toList();
    }

    JobID submit(JobGraph job) {
        return await(client.submitJob(job));
    }

    JobStatus status(JobID job) {
        return await(client.getJobStatus(job));
    }

    /** Whether any of a job's tasks has no slot yet. */
    boolean lacksSlots(JobID job) {
        return await(client.getJobDetails(job)).getJobVertexInfos().stream()
                .map(JobDetailsInfo.JobVertexDetailsInfo::getTasksPerState)
                .anyMatch(tasks ->
                        tasks.getOrDefault(ExecutionState.CREATED, 0) + tasks.getOrDefault(ExecutionState.SCHEDULED, 0)
                                > 0);
    }

    /** Of a job that has ended. */
    Verdict verdict(JobID job) {
        while (true) {
            Verdict verdict = await(client.sendRequest(
                    new Verdict.Request(job), EmptyMessageParameters.getInstance(), EmptyRequestBody.getInstance()));
            if (verdict.isKnown()) {
                return verdict;
            }
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(20));
        }
    }

    /** Empty while the job is starting or ending. */
    Optional<Bulletins> ask(JobID job, Bulletins.Question question) {
        return await(client.sendCoordinationRequest(job, Bulletins.NAME, question)
                .handle((answer, none) -> Optional.ofNullable((Bulletins) answer)));
    }

    /** It does not matter if the job has ended meanwhile. */
    void cancel(JobID job) {
        await(client.cancel(job).handle((done, ended) -> true));
    }

    @Override
    public void close() {
        IOUtils.closeAllQuietly(closers);
    }

    private static String reason(Throwable failure) {
        Throwable root = MillraceException.chain(failure).stream()
                .reduce((outer, inner) -> inner)
                .orElseThrow();
        return Objects.requireNonNullElse(root.getMessage(), root.toString())
                .lines()
                .filter(line -> !line.isBlank())
                .limit(2)
                .collect(joining(" "))
                .replaceFirst("\\.$", "");
    }

    private URI startLocal(int slots) throws Exception {
        Configuration settings = new Configuration()
                .set(RestOptions.BIND_ADDRESS, "127.0.0.1")
                .set(RestOptions.ADDRESS, "127.0.0.1")
                .set(RestOptions.BIND_PORT, "0")
                // Flink would set 64 MB aside for a network that no row crosses.
                .set(TaskManagerOptions.NETWORK_MEMORY_MIN, MemorySize.ofMebiBytes(1))
                .set(TaskManagerOptions.NETWORK_MEMORY_MAX, MemorySize.ofMebiBytes(1));
        MiniCluster local = new MiniCluster(new MiniClusterConfiguration.Builder()
                .setConfiguration(settings)
                .setCommonBindAddress("127.0.0.1")
                .setNumSlotsPerTaskManager(slots)
                .build());
        closers.push(local);
        local.start();
        local.requestClusterOverview().join();
        return local.getRestAddress().join();
    }

    private <T> T await(CompletableFuture<T> answer) {
        try {
            return answer.orTimeout(PATIENCE.toMillis(), TimeUnit.MILLISECONDS).join();
        } catch (CompletionException failure) {
            if (reason(failure).contains("FlinkJobNotFoundException")) {
                throw new MillraceException(
                        "The cluster no longer knows the job, as after a restart without high availability. Run the flow again to go on.",
                        failure);
            }
            throw new TransientException(
                    "Flink does not answer as it should at " + cluster.address() + ": " + reason(failure)
                            + ". Check that this is the web page of a Flink 2.3 session cluster.",
                    failure);
        }
    }
}
