package dev.millrace.bench.destination;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.bench.data.Checksum;
import dev.millrace.bench.data.Column;
import dev.millrace.bench.data.Dataset;
import dev.millrace.bench.data.Shape;
import dev.millrace.bench.data.Type;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SqliteTableTest {
    private static final Dataset DATASET = new Dataset(
            Shape.MIXED,
            List.of(
                    new Column("id", Type.INTEGER),
                    new Column("price", Type.MONEY),
                    new Column("paid", Type.BOOLEAN),
                    new Column("city", Type.TEXT)),
            Checksum.EMPTY
                    .plus(new String[] {"1", "10.00", "true", "Oslo"})
                    .plus(new String[] {"2", "0.10", "false", null}),
            Path.of("unused.csv"));

    @TempDir
    Path folder;

    @Test
    void acceptsTheRightRowsInAnyOrder() throws SQLException {
        assertThatCode(loadedThen("select 1", false)::verify).doesNotThrowAnyException();
    }

    @Test
    void allowsForHowSqlite3StoresNullsAndBooleans() throws SQLException {
        String change = "update orders set city = coalesce(city, ''), paid = iif(paid, 'true', 'false')";
        assertThatCode(loadedThen(change, true)::verify).doesNotThrowAnyException();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            update orders set city = 'Osla' where id = 1 | wrong values
            update orders set city = '' where id = 2     | wrong values
            update orders set price = price + 0.001      | wrong values
            update orders set paid = not paid            | wrong values
            delete from orders where id = 2              | wrong values
            insert into orders select * from orders      | wrong values
            update orders set paid = 'true' where id = 1 | wrong storage class
            alter table orders add column extra          | wrong columns
            pragma journal_mode = wal                    | wrong journal mode
            """)
    void refusesAChangedResult(String change, String message) throws SQLException {
        assertThatThrownBy(loadedThen(change, false)::verify).hasMessageStartingWith(message);
    }

    private SqliteTable loadedThen(String change, boolean verbatim) throws SQLException {
        Path file = folder.resolve("target.db");
        try (Session session = new Session(DriverManager.getConnection("jdbc:sqlite:" + file))) {
            session.execute(List.of(
                    DATASET.createTable(Type::sqlite),
                    "insert into orders values (2, 0.1, 0, null), (1, 10, 1, 'Oslo')",
                    change));
        }
        return new SqliteTable(file, DATASET, verbatim);
    }
}
