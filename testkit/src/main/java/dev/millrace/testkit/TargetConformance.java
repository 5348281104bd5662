package dev.millrace.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.engine.flow.Flow;
import dev.millrace.engine.flow.Mapping;
import dev.millrace.engine.flow.Pace;
import dev.millrace.engine.flow.Pick;
import dev.millrace.engine.flow.Rules;
import dev.millrace.engine.flow.Side;
import dev.millrace.engine.flow.Upkeep;
import dev.millrace.engine.open.Opener;
import dev.millrace.engine.run.Sync;
import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.error.TransientException;
import dev.millrace.sdk.error.UsageException;
import dev.millrace.sdk.schema.DataType;
import dev.millrace.sdk.state.Counts;
import dev.millrace.sdk.state.FencedException;
import dev.millrace.sdk.state.Mode;
import dev.millrace.sdk.state.Reject;
import dev.millrace.sdk.state.StateStore;
import dev.millrace.sdk.state.TableState;
import dev.millrace.sdk.target.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** What every target must do. Extend it, and say how to get an empty target. */
public abstract class TargetConformance {
    private static final Sample THREE = Sample.numbered("things", 3);

    /** A fresh target that can hold many tables, and has none. */
    protected abstract Side emptyTarget();

    /** The text of the rows that a reader of the target sees. By default the same connector's source reads them. */
    protected List<List<@Nullable String>> rowsOf(Side target, Sample shape) {
        return Flows.read(target, shape);
    }

    /** Whether the database has room for a value, which is given as its text. Any other must be rejected. */
    protected boolean holds(DataType type, String value) {
        return true;
    }

    /** Whether a decimal without a scale comes back with more zeros at its end. */
    protected boolean padsDecimals() {
        return false;
    }

    @Test
    void aValueThatItCannotHoldIsRejectedRatherThanChanged() {
        Sample all = Sample.everyType("extremes");
        Sample scattered = all.withoutRows();
        long unfit = 0;
        for (List<@Nullable String> row : all.rows()) {
            for (int column = 1; column < row.size(); column++) {
                @Nullable String[] cells = new String[row.size()];
                cells[0] = Integer.toString(scattered.rows().size());
                String value = row.get(column);
                cells[column] = value;
                unfit +=
                        value == null || holds(all.table().columns().get(column).type(), value) ? 0 : 1;
                scattered = scattered.with(cells);
            }
        }
        int rows = scattered.rows().size();
        assertThat(sync(scattered, emptyTarget(), null)).isEqualTo(new Counts(rows, rows - unfit, 0, 0, unfit));
    }

    @Test
    void holdsTheExtremesOfEveryTypeExactlyAndASecondRunWritesNothing() {
        Side target = emptyTarget();
        Sample sample = Sample.everyType("extremes").keeping(this::holds);
        assertThat(sync(sample, target, null).written()).isEqualTo(sample.rows().size());
        sample.assertSameAs(rowsOf(target, sample), padsDecimals());
        assertThat(sync(sample, target, null))
                .isEqualTo(new Counts(sample.rows().size(), 0, 0, sample.rows().size(), 0));
    }

    @Test
    void hostileNamesStayNames() {
        Side target = emptyTarget();
        Sample sample = Sample.of("../Or\"der'; DROP TABLE x; --?{}", "group int64", "unit\"Price?; --ü text")
                .keyedBy("group");
        sync(sample.with("1", "a").with("2", "b"), target, null);
        Sample changed = sample.with("2", "B").with("3", "c");
        sync(changed, target, null);
        assertThat(rowsOf(target, sample)).containsExactlyInAnyOrderElementsOf(changed.rows());
    }

    @Test
    void aMirrorFollowsInsertsUpdatesAndDeletes() {
        Side target = emptyTarget();
        sync(THREE, target, null);
        Sample changed = THREE.withoutRows().with("1", "row 1").with("2", null).with("9", "");
        sync(changed, target, null);
        assertThat(rowsOf(target, THREE)).containsExactlyInAnyOrderElementsOf(changed.rows());
    }

    @Test
    void anAppendKeepsEarlierRows() {
        Side target = emptyTarget();
        sync(THREE, target, Mode.APPEND);
        sync(THREE.withoutRows().with("4", "row 4"), target, Mode.APPEND);
        assertThat(rowsOf(target, THREE))
                .containsExactlyInAnyOrderElementsOf(
                        Sample.numbered("things", 4).rows());
    }

    @Test
    void aMergeUpsertsOrIsRefusedIfItIsNotDeclared() {
        Side target = emptyTarget();
        sync(THREE, target, null);
        Sample changes = THREE.withoutRows().with("3", "new").with("4", "row 4");
        boolean declared;
        try (Opener opener = Flows.opener()) {
            declared = opener.target(target, null).traits().matchesRows();
        }
        if (declared) {
            assertThat(sync(changes, target, Mode.MERGE)).isEqualTo(new Counts(2, 2, 0, 0, 0));
        } else {
            assertThatThrownBy(() -> sync(changes, target, Mode.MERGE))
                    .isInstanceOf(UsageException.class)
                    .hasMessageContaining("merge");
        }
        Sample expected = declared ? changes.with("1", "row 1").with("2", "row 2") : THREE;
        assertThat(rowsOf(target, THREE)).containsExactlyInAnyOrderElementsOf(expected.rows());
    }

    @Test
    void anotherFlowsRowsAreLeftAloneUnlessAModeIsGiven() {
        Side target = emptyTarget();
        sync(THREE, target, null);
        MemorySource other = new MemorySource(Sample.numbered("things", 1));
        Flow flow = new Flow(
                "other",
                MemorySource.SIDE,
                target,
                Pick.EVERYTHING,
                Mapping.UNCHANGED,
                Rules.DEFAULT,
                Upkeep.WHOLE,
                Pace.full(),
                null);
        assertThatThrownBy(() -> Flows.sync(other, flow).run())
                .isInstanceOf(UsageException.class)
                .hasMessageContaining("--mode append");
        assertThat(rowsOf(target, THREE)).containsExactlyInAnyOrderElementsOf(THREE.rows());
    }

    @Test
    void aSourceThatFailsPartWayPublishesNothing() {
        Side target = emptyTarget();
        sync(THREE, target, null);
        for (Mode mode : List.of(Mode.MIRROR, Mode.APPEND)) {
            MemorySource failing = new MemorySource(Sample.numbered("things", 5000)).beforeSplit(3, () -> {
                throw new MillraceException("the source broke");
            });
            assertThatThrownBy(() -> run(failing, target, mode)).hasMessage("the source broke");
            assertThat(rowsOf(target, THREE)).containsExactlyInAnyOrderElementsOf(THREE.rows());
        }
    }

    @Test
    void aTransientFailureIsRetriedAndDoublesNothing() {
        Side target = emptyTarget();
        Sample sample = Sample.numbered("things", 5000).keyedBy();
        AtomicBoolean failed = new AtomicBoolean();
        MemorySource flaky = new MemorySource(sample).beforeSplit(3, () -> {
            if (!failed.getAndSet(true)) {
                throw new TransientException("a passing fault");
            }
        });
        assertThat(run(flaky, target, Mode.APPEND).written()).isEqualTo(5000);
        assertThat(rowsOf(target, sample)).hasSize(5000).doesNotHaveDuplicates();
    }

    @Test
    void aCancelledRunPublishesNothingAndTheNextOneCompletes() {
        Side target = emptyTarget();
        sync(THREE, target, null);
        Sample sample = Sample.numbered("things", 5000);
        MemorySource source = new MemorySource(sample);
        Sync sync = Flows.sync(source, flow(target, null));
        source.beforeSplit(3, sync::cancel);
        assertThat(sync.run().failures()).singleElement().isInstanceOf(CancellationException.class);
        assertThat(rowsOf(target, THREE)).containsExactlyInAnyOrderElementsOf(THREE.rows());
        sync(sample, target, null);
        assertThat(rowsOf(target, sample)).hasSize(5000).doesNotHaveDuplicates();
    }

    @Test
    void aRunThatANewerCopyOvertakesIsFenced() {
        Side target = emptyTarget();
        Sample newer = Sample.numbered("things", 2);
        // The older copy has written nothing yet, so even a target with one writer lets the newer one in.
        MemorySource older = new MemorySource(THREE).beforeSplit(0, () -> sync(newer, target, Mode.APPEND));
        assertThatThrownBy(() -> run(older, target, Mode.APPEND)).isInstanceOf(FencedException.class);
        assertThat(rowsOf(target, THREE)).containsExactlyInAnyOrderElementsOf(newer.rows());
    }

    @Test
    void aNewerClaimAloneKeepsARunFromCommitting() {
        Side target = emptyTarget();
        MemorySource older = new MemorySource(THREE).beforeSplit(0, () -> {
            try (Opener opener = Flows.opener()) {
                StateStore store = opener.target(target, null).state();
                TableState state = store.tables().get(0);
                store.claim(state.flow(), state.table(), "newer", false);
            }
        });
        assertThatThrownBy(() -> run(older, target, null)).isInstanceOf(FencedException.class);
        try (Opener opener = Flows.opener()) {
            Target opened = opener.target(target, null);
            assertThat(opened.inspect(opened.state().tables().get(0).table())).isEmpty();
        }
    }

    @Test
    void aRejectedRowIsKeptWithItsReasonWhileTheRestLoads() {
        Side target = emptyTarget();
        Sample sample = THREE.with("four", "row 4");
        assertThat(sync(sample, target, null)).isEqualTo(new Counts(4, 3, 0, 0, 1));
        sync(sample, target, null);
        assertThat(rowsOf(target, THREE)).containsExactlyInAnyOrderElementsOf(THREE.rows());
        try (Opener opener = Flows.opener()) {
            StateStore store = opener.target(target, null).state();
            TableState state = store.tables().get(0);
            List<Reject> rejects = new ArrayList<>();
            store.rejects(state.flow(), state.table(), stored -> rejects.add(stored.reject()));
            assertThat(rejects).singleElement().satisfies(reject -> {
                assertThat(reject.reason()).contains("column id", "four");
                assertThat(reject.record().bytes()).asString(UTF_8).isEqualTo("four,row 4");
            });
        }
    }

    @Test
    void aRunLeavesNoThreadBehind() throws InterruptedException {
        sync(Sample.numbered("things", 5000), emptyTarget(), null);
        for (Thread thread : Thread.getAllStackTraces().keySet()) {
            if (thread.getName().startsWith("millrace")) {
                thread.join(10_000);
                assertThat(thread.isAlive()).as(thread.getName() + " is alive").isFalse();
            }
        }
    }

    private static Counts sync(Sample sample, Side target, @Nullable Mode mode) {
        return run(new MemorySource(sample), target, mode);
    }

    private static Counts run(MemorySource source, Side target, @Nullable Mode mode) {
        return Flows.complete(Flows.sync(source, flow(target, mode)));
    }

    private static Flow flow(Side target, @Nullable Mode mode) {
        return Flow.of(MemorySource.SIDE, target)
                .with(new Rules(mode, List.of(), Rules.DEFAULT_MAX_REJECTS, Rules.SchemaChanges.ADD, false));
    }
}
