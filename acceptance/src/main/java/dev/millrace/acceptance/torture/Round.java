package dev.millrace.acceptance.torture;

import static java.util.Objects.requireNonNull;

import dev.millrace.acceptance.plot.Plot;
import dev.millrace.acceptance.plot.Plots;
import dev.millrace.acceptance.rig.Disk;
import dev.millrace.acceptance.rig.Run;
import dev.millrace.acceptance.rig.Stage;
import dev.millrace.testkit.scratch.CuttingProxy;
import dev.millrace.testkit.scratch.ScratchServer;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;

/** One flow, which suffers faults one after another and is compared after each. */
final class Round implements AutoCloseable {
    private static final Duration GLIMPSE = Duration.ofSeconds(2);

    private final Random random;
    private final Stage stage;
    private final Plot plot;
    private final Witness witness;
    private final Troupe troupe;
    /** Of a command that ends by itself, as it was without a fault. */
    private long usualNanos;

    private final Map<CuttingProxy, CuttingProxy.Point> usualTraffic = new HashMap<>();

    Round(Stage stage, String name, Random random) throws IOException {
        this.stage = stage;
        this.random = random;
        plot = Plots.of(name, stage, random);
        witness = new Witness(plot);
        troupe = new Troupe(stage, plot);
    }

    /** Runs the flow without a fault. */
    void rehearse() throws IOException {
        plot.stir();
        long start = System.nanoTime();
        troupe.start();
        if (plot.follows()) {
            awaitMovement();
        } else {
            witness.await("the command to end", troupe::supervise);
        }
        usualNanos = System.nanoTime() - start;
        for (CuttingProxy proxy : stage.proxies()) {
            usualTraffic.put(
                    proxy,
                    plot.follows()
                            ? new CuttingProxy.Point(5000, 3, false)
                            : new CuttingProxy.Point(proxy.bytes(), Math.max(1, proxy.commits()), false));
        }
        compare();
    }

    /** Returns whether the fault met the flow. A command may end first. */
    boolean suffer(Fault fault) throws IOException {
        // A command that has not reached both its ends yet does not wait for them.
        troupe.excuse(!plot.follows() || fault.mayEndAFollower(stage));
        plot.stir();
        if (plot.follows()) {
            awaitMovement();
        } else {
            troupe.start();
        }
        boolean met = switch (fault) {
            case BEFORE_COMMIT, AFTER_COMMIT, CUT, HALF_OPEN -> breakConnections(fault);
            default -> awaitAMoment() && strike(fault);
        };
        if (plot.follows() && (fault.mayEndAFollower(stage) || random.nextBoolean())) {
            awaitMovement();
        }
        compare();
        return met;
    }

    @Override
    public void close() {
        plot.calm();
    }

    private boolean awaitAMoment() throws IOException {
        // The first part of a command is only the JVM starting.
        double nanos = plot.follows() ? 1e8 * random.nextDouble() : usualNanos * (0.25 + 0.7 * random.nextDouble());
        return !witness.within(
                Duration.ofNanos((long) nanos), () -> !troupe.runs().get(0).isAlive());
    }

    private boolean strike(Fault fault) throws IOException {
        int role = random.nextInt(troupe.runs().size());
        switch (fault) {
            case KILL -> {
                troupe.runs().get(role).kill();
                troupe.recast(role, troupe.understudy(role));
            }
            case PAUSE -> pause(role);
            case EVICTION -> any(stage.databases()).disconnectOthers();
            case RESTART -> any(stage.crashes()).run();
            case LOST_WORKER -> stage.cluster().orElseThrow().crashWorker();
            case FULL_DISK -> fill(stage.rig().localDisk(), List.of());
            case FULL_SERVER -> fill(stage.rig().serversDisk(), stage.rig().databaseServers());
            default -> {
                return plot.alter();
            }
        }
        return true;
    }

    private void pause(int role) throws IOException {
        Run older = troupe.runs().get(role);
        older.signal("STOP");
        Run newer = troupe.understudy(role);
        Witness.Condition taken = plot.follows() ? witness.movement() : () -> !newer.isAlive();
        boolean overtaken = witness.within(stage.hasLocks() ? GLIMPSE : Witness.PATIENCE, taken);
        older.signal("CONT");
        if (!overtaken && !stage.hasLocks()) {
            throw new AssertionError("A paused copy has held up its successor");
        }
        if (!plot.givesWay()) {
            witness.within(GLIMPSE, () -> false);
            older.kill();
            troupe.recast(role, newer);
            return;
        }
        witness.await("one of two copies to give way", () -> !older.isAlive() || !newer.isAlive());
        Run loser = older.isAlive() ? newer : older;
        Run winner = older.isAlive() ? older : newer;
        if (plot.follows() || loser.status() != 0) {
            Troupe.requireExplained(loser);
        }
        troupe.recast(role, winner);
    }

    private void fill(Disk disk, List<ScratchServer> servers) throws IOException {
        try {
            for (long end = System.nanoTime() + GLIMPSE.toNanos() / 2;
                    System.nanoTime() < end;
                    LockSupport.parkNanos(5_000_000)) {
                disk.fill();
            }
        } finally {
            disk.free();
        }
        servers.forEach(ScratchServer::crash);
    }

    private boolean breakConnections(Fault fault) throws IOException {
        boolean atCommit = fault == Fault.HALF_OPEN
                ? random.nextBoolean() && !stage.committing().isEmpty()
                : fault != Fault.CUT;
        CuttingProxy proxy = any(atCommit ? stage.committing() : stage.proxies());
        CuttingProxy.Point most = requireNonNull(usualTraffic.get(proxy));
        CuttingProxy.Point point = atCommit
                ? new CuttingProxy.Point(
                        Long.MAX_VALUE,
                        1 + random.nextInt(most.commit()),
                        fault == Fault.HALF_OPEN ? random.nextBoolean() : fault == Fault.AFTER_COMMIT)
                : new CuttingProxy.Point(random.nextLong(most.bytes()), 0, false);
        if (fault == Fault.HALF_OPEN) {
            proxy.silenceAt(point);
        } else {
            proxy.cutAt(point);
        }
        witness.within(
                GLIMPSE.multipliedBy(3),
                () -> !proxy.isArmed() || !troupe.runs().get(0).isAlive());
        return !proxy.disarm();
    }

    private void awaitMovement() throws IOException {
        Witness.Condition movement = witness.movement();
        witness.await("the target to change", () -> !troupe.supervise() && movement.holds());
    }

    /** A follower has time to catch up. A command that says it is done has none. */
    private void compare() throws IOException {
        plot.calm();
        List<String> expected = plot.expected();
        if (plot.follows()) {
            witness.within(
                    Witness.PATIENCE,
                    () -> !troupe.supervise() && witness.difference(expected).isEmpty());
        } else {
            witness.await("the command to end", troupe::supervise);
        }
        witness.difference(expected).ifPresent(difference -> {
            throw new AssertionError(difference);
        });
    }

    private <T> T any(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
