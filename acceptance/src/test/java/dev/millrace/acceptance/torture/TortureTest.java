package dev.millrace.acceptance.torture;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.acceptance.Installation;
import dev.millrace.acceptance.rig.Rig;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A short round, with every fault and every way of finding changes. {@code scripts/torture} runs long ones. */
class TortureTest {
    private static final long SEED = Long.getLong("seed", 20270102);

    private static Rig rig;

    @BeforeAll
    static void start() throws IOException {
        rig = new Rig(Installation.SHARED.launcher(), Path.of("target/torture"));
    }

    @AfterAll
    static void stop() throws IOException {
        rig.close();
    }

    @ParameterizedTest
    @CsvSource({
        "log:postgres>postgres, KILL RESTART EVICTION ALTERATION PAUSE BEFORE_COMMIT AFTER_COMMIT",
        "log:mariadb>mariadb, KILL RESTART EVICTION ALTERATION AFTER_COMMIT",
        "triggers:postgres>mariadb, KILL RESTART EVICTION ALTERATION HALF_OPEN",
        "triggers:mariadb>sqlite, KILL RESTART EVICTION ALTERATION FULL_DISK",
        "triggers:sqlite>postgres, KILL RESTART EVICTION ALTERATION BEFORE_COMMIT",
        "cursor:postgres>sqlite, KILL RESTART EVICTION ALTERATION FULL_SERVER",
        "cursor:mariadb>postgres, KILL RESTART EVICTION ALTERATION",
        "cursor:sqlite>mariadb, KILL RESTART EVICTION ALTERATION",
        "outbox:postgres>embedded>postgres, KILL AFTER_COMMIT CUT FULL_DISK",
        "drop:csv>postgres, KILL AFTER_COMMIT",
        "mirror:postgres>postgres, PAUSE CUT HALF_OPEN",
        "append:csv>csv, KILL FULL_DISK",
        "sharer:csv>embedded>postgres, KILL",
        "mirror:router>postgres, RESTART",
        "mirror:postgres>h2, CUT"
    })
    void aFlowComesThroughItsFaults(String flow, String faults) throws IOException {
        Schedule schedule = new Schedule(rig, line -> {});

        schedule.play(
                flow,
                SEED,
                stage -> Stream.of(faults.split(" "))
                        .map(Fault::valueOf)
                        .filter(fault -> fault.canHappenOn(stage))
                        .toList());

        assertThat(schedule.failures()).isEmpty();
        assertThat(schedule.total()).as("faults that met the flow").isPositive();
    }
}
