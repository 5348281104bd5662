package dev.millrace.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.engine.flow.Side;
import dev.millrace.testkit.Flows;
import dev.millrace.testkit.Sample;
import dev.millrace.testkit.scratch.ScratchDatabase;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Sends seeded random values through each database's bulk encoding, and checks them with its own driver. */
class RandomValuesTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void randomValuesArriveAndComeBackExactly(boolean postgres) throws SQLException {
        Random random = new Random(7);
        List<List<String>> rows = new ArrayList<>();
        for (long id = 0; id < 5000; id++) {
            rows.add(List.of(
                    Long.toString(id),
                    new BigDecimal(
                                    new BigInteger(random.nextInt(200), random)
                                            .multiply(BigInteger.valueOf(random.nextBoolean() ? 1 : -10_000)),
                                    random.nextInt(40))
                            .toPlainString(),
                    BigDecimal.valueOf(random.nextLong() % 1_000_000_000_000_000L >> random.nextInt(50), 6)
                            .toPlainString(),
                    Double.toString(Math.scalb(random.nextDouble() - 0.5, random.nextInt(2000) - 1000)),
                    LocalDate.ofEpochDay(random.nextInt(3_000_000) - 700_000).toString()));
        }
        Sample sample = new Sample(
                Sample.of("items", "id int64", "free decimal", "fixed decimal(15,6)", "ratio double", "day date")
                        .table(),
                rows);
        ScratchDatabase database =
                postgres ? ScratchDatabase.postgres() : ScratchDatabase.sqlite(folder.resolve("random.db"));
        List<List<String>> back = Flows.read(Flows.fill(Side.of(database.endpoint()), sample), sample);
        try (Connection connection = database.connect();
                Statement statement = connection.createStatement();
                ResultSet stored = statement.executeQuery(
                        "SELECT CAST(free AS text), fixed, ratio, CAST(day AS text) FROM items ORDER BY id")) {
            for (List<String> row : rows) {
                assertThat(stored.next()).isTrue();
                assertThat(List.of(stored.getString(1), stored.getDouble(2), stored.getDouble(3), stored.getString(4)))
                        .isEqualTo(List.of(
                                row.get(1), Double.valueOf(row.get(2)), Double.valueOf(row.get(3)), row.get(4)));
            }
        }
        assertThat(back).hasSameSizeAs(rows).allSatisfy(row -> {
            List<String> sent = rows.get(Integer.parseInt(row.get(0)));
            assertThat(List.of(row.get(1), row.get(2), Double.valueOf(row.get(3)), row.get(4)))
                    .isEqualTo(List.of(sent.get(1), sent.get(2), Double.valueOf(sent.get(3)), sent.get(4)));
        });
    }
}
