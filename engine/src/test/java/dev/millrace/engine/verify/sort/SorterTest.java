package dev.millrace.engine.verify.sort;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SorterTest {
    @ParameterizedTest
    @ValueSource(longs = {1000, 200_000, 100_000_000})
    void givesEveryRecordInOrderWhateverItsBudget(long budget) {
        Random random = new Random(budget);
        List<String> added = new ArrayList<>();
        List<String> sorted = new ArrayList<>();

        try (Sorter sorter = new Sorter(budget)) {
            for (int count = 0; count < 30_000; count++) {
                byte[] record = new byte[count % 10_000 == 0 ? 100_000 : random.nextInt(6)];
                random.nextBytes(record);
                sorter.add(record);
                added.add(HexFormat.of().formatHex(record));
            }
            sorter.sorted().forEachRemaining(record -> sorted.add(HexFormat.of().formatHex(record)));
        }

        assertThat(sorted).isEqualTo(added.stream().sorted().toList());
    }
}
