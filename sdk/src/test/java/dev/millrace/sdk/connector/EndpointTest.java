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
    @CsvSource(
            delimiter = '|',
            value = {
                "jdbc:h2:./shop;USER=sa;PASSWORD=a&b@c;MODE=Oracle | jdbc:h2:./shop;USER=sa;PASSWORD=***;MODE=Oracle",
                "jdbc:sqlserver://host:1433;pwd={a;b}}c};user=x@y | jdbc:sqlserver://host:1433;pwd=***;user=x@y",
                "jdbc:oracle:thin:app/a@b/c@//host:1521/shop | jdbc:oracle:thin:app/***@//host:1521/shop",
                "jdbc:oracle:thin:app/secret@host:1521:shop | jdbc:oracle:thin:app/***@host:1521:shop",
                "jdbc:db2://host:50000/shop:password=a;x=1; | jdbc:db2://host:50000/shop:password=***;x=1;",
                "jdbc:acme://host/PASSWORD=a,DATABASE=shop | jdbc:acme://host/PASSWORD=***,DATABASE=shop",
                "jdbc:acme://host?accessToken=a;b&db=shop | jdbc:acme://host?accessToken=***&db=shop",
                "jdbc:acme://app:secret@host/shop | jdbc:acme://app:***@host/shop",
                "jdbc:oracle:thin:@//host:1521/shop | jdbc:oracle:thin:@//host:1521/shop",
                "jdbc:h2:file:data/a@b | jdbc:h2:file:data/a@b"
            })
    void aJdbcUrlLosesItsSecretsAndNothingElse(String text, String shown) {
        assertThat(new Endpoint(text)).hasToString(shown);
    }

    @ParameterizedTest
    @ValueSource(strings = {"postgres://app@host:5432/db?sslmode=require", "exports/a@b.csv", "sqlite:shop.db"})
    void anEndpointWithoutAPasswordIsShownAsItIs(String text) {
        assertThat(new Endpoint(text)).hasToString(text);
    }
}
