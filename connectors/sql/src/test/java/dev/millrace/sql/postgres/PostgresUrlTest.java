package dev.millrace.sql.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.sdk.connector.Endpoint;
import dev.millrace.sdk.error.UsageException;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PostgresUrlTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            postgres://app:secret@db:6543/shop          | secret   | postgres://db:6543/shop
            postgresql://app:a%40b+c@DB/shop            | a@b+c    | postgres://db:5432/shop
            postgres://app:p@ss/w#rd?@db/shop           | p@ss/w#rd? | postgres://db:5432/shop
            postgres://app:100%@db/shop?sslmode=require | 100%     | postgres://db:5432/shop
            postgres://db/shop?user=app&password=a@b    | a@b      | postgres://db:5432/shop
            postgres://app:12/34@[::1]:5/my%20shop      | 12/34    | postgres://[::1]:5/my shop
            postgres://app@db                           | from-env | postgres://db:5432/app
            """)
    void findsThePasswordHoweverItIsWrittenAndNeverShowsIt(String text, String password, String identity) {
        PostgresUrl url = PostgresUrl.parse(new Endpoint(text), Map.of("PGPASSWORD", "from-env"));
        assertThat(url.parameters()).containsEntry("user", "app").containsEntry("password", password);
        assertThat(url).hasToString(identity);
    }

    @Test
    void aMalformedUrlIsNotRepeatedInTheError() {
        assertThatThrownBy(() -> PostgresUrl.parse(new Endpoint("postgres://app:secret/shop"), Map.of()))
                .isInstanceOf(UsageException.class)
                .hasMessageNotContaining("secret");
    }
}
