package dev.millrace.app;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.testkit.scratch.ScratchDatabase;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Sends each type's extremes and seeded random values through every pair of databases, in processes with odd zones and
 * locales. Values are written and read back with the databases' own drivers.
 */
class EnginePairsTest extends CommandTest {
    private static final long SEED = Long.getLong("seed", 20270101);
    private static final int RANDOM_VALUES = 100 * Integer.getInteger("rounds", 3);
    private static final List<List<String>> SETTINGS = List.of(
            List.of("-Duser.timezone=America/New_York", "-Duser.language=tr", "-Duser.country=TR"),
            List.of("-Duser.timezone=Pacific/Apia", "-Duser.language=ar", "-Duser.country=EG"),
            List.of(
                    "-Duser.timezone=Australia/Lord_Howe",
                    "-Duser.language=th",
                    "-Duser.country=TH",
                    "-Duser.variant=TH"));

    static Stream<Arguments> pairs() {
        return Stream.of(Engine.values())
                .flatMap(from -> Stream.of(Engine.values()).map(to -> Arguments.of(from, to)));
    }

    @ParameterizedTest
    @MethodSource("pairs")
    void aValueArrivesExactlyOrIsRejectedBecauseTheTargetCannotHoldIt(Engine from, Engine to) throws Exception {
        Random random = new Random(SEED + (from.name() + to.name()).hashCode());
        ScratchDatabase source = database(from);
        ScratchDatabase target = database(to);
        Map<ValueType, Map<Integer, Object>> expected = new EnumMap<>(ValueType.class);
        long sent = 0;
        for (ValueType type : ValueType.values()) {
            List<Object> values = type.values(random, RANDOM_VALUES)
                    .filter(value -> type.fits(from, value))
                    .toList();
            type.write(from, source, values);
            sent += values.size();
            Map<Integer, Object> held = new HashMap<>();
            IntStream.range(0, values.size())
                    .filter(id -> type.fits(to, values.get(id)))
                    .forEach(id -> held.put(id, values.get(id)));
            expected.put(type, held);
        }
        long held = expected.values().stream().mapToLong(Map::size).sum();
        List<String> settings = SETTINGS.get(random.nextInt(SETTINGS.size()));
        Child.start(folder, List.of(), settings, "sync", source, target, "--json")
                .finish()
                .counts(sent, held, 0, 0, sent - held);
        for (ValueType type : ValueType.values()) {
            assertThat(type.read(to, target))
                    .as("%s, seed %d", type, SEED)
                    .containsExactlyInAnyOrderEntriesOf(expected.get(type));
        }
        Child.start(folder, List.of(), settings, "sync", source, target, "--json")
                .finish()
                .counts(sent, 0, 0, held, sent - held);
        Result verified = Child.start(folder, List.of(), settings, "verify", source, target, "--json")
                .finish()
                .exits(sent == held ? 0 : 4);
        assertThat(verified.total("missing") + verified.total("rejected")).isEqualTo(sent - held);
        assertThat(verified.total("differing") + verified.total("extra")).isZero();
    }
}
