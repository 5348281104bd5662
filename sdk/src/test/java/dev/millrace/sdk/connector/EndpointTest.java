package dev.millrace.sdk.connector;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EndpointTest {
    @ParameterizedTest
    @CsvSource({
        "POSTGRES://host/db,postgres",
        "sqlite:a.db,sqlite",
        "jdbc:h2:mem,jdbc",
        "orders.csv,''",
        "C:\\data\\a.csv,''",
        "./a:b.csv,''"
    })
    void theSchemeIsWhatComesBeforeTheColonUnlessThatIsAPath(String text, String scheme) {
        assertThat(new Endpoint(text).scheme()).isEqualTo(scheme);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "postgres://app:secret@host/db",
                "postgres://app:a@secret/:b@host/db",
                "postgres://:secret@host/db",
                "postgres://app@corp:secret@host/db",
                "postgres://host/db?user=app&PASSWORD=secret&sslpassword=secret",
                "postgres://host:5432/db?password=a@secret",
                "app:secret@host/db"
            })
    void aPasswordIsNeverShown(String text) {
        assertThat(new Endpoint(text).toString()).doesNotContain("secret").contains("***", "host");
    }

    @ParameterizedTest
    @ValueSource(strings = {"postgres://app@host:5432/db?sslmode=require", "exports/a@b.csv", "sqlite:shop.db"})
    void anEndpointWithoutAPasswordIsShownAsItIs(String text) {
        assertThat(new Endpoint(text)).hasToString(text);
    }
}
