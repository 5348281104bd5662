package dev.millrace.acceptance.torture;

import dev.millrace.acceptance.rig.Stage;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;

/** What can befall a flow. */
enum Fault {
    /** SIGKILL. */
    KILL(6),
    /** SIGSTOP, until a second copy has started. */
    PAUSE(3),
    /** Connections are cut just before the server sees a COMMIT. */
    BEFORE_COMMIT(4),
    /** They are cut before its answer arrives. */
    AFTER_COMMIT(4),
    /** They are cut at any byte. */
    CUT(4),
    /** They fall silent at any byte or commit, and neither side is told. */
    HALF_OPEN(1),
    /** The server ends every session. */
    EVICTION(2),
    /** A database server, a broker, the router or all of Flink is killed, and starts again. */
    RESTART(2),
    /** So is one TaskManager. */
    LOST_WORKER(6),
    /** No room is left for files, SQLite databases and the embedded queue. */
    FULL_DISK(3),
    /** None is left for the database servers, which are restarted once there is. */
    FULL_SERVER(1),
    /** A table that is being followed gets a column, has one rewritten, or is emptied. */
    ALTERATION(1);

    /** Those that take long to get over come less often. */
    private final int weight;

    Fault(int weight) {
        this.weight = weight;
    }

    /** A random one of those that can happen on a stage. */
    static Optional<Fault> pick(Collection<Fault> allowed, Stage stage, Random random) {
        List<Fault> lots = allowed.stream()
                .filter(fault -> fault.canHappenOn(stage))
                .flatMap(fault -> Collections.nCopies(fault.weight, fault).stream())
                .toList();
        return lots.isEmpty() ? Optional.empty() : Optional.of(lots.get(random.nextInt(lots.size())));
    }

    /** Whether even a follower may end by it, with an error. */
    boolean mayEndAFollower(Stage stage) {
        return this == FULL_DISK
                || this == FULL_SERVER
                || (this == RESTART && stage.cluster().isPresent());
    }

    boolean canHappenOn(Stage stage) {
        return switch (this) {
            case KILL, PAUSE, ALTERATION -> true;
            case BEFORE_COMMIT, AFTER_COMMIT -> !stage.committing().isEmpty();
            case CUT -> !stage.proxies().isEmpty();
            case HALF_OPEN -> stage.mayFallSilent();
            case EVICTION -> !stage.databases().isEmpty();
            case RESTART -> !stage.crashes().isEmpty();
            case LOST_WORKER -> stage.cluster().isPresent();
            case FULL_DISK -> stage.hasFiles() && stage.rig().localDisk().canFill();
            case FULL_SERVER -> stage.mayFillServers();
        };
    }
}
