package dev.millrace.sdk.schema;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DataTypeTest {
    private static DataType type(String spelling) {
        return DataType.parse(spelling).orElseThrow();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "BIGINT|int64",
                "numeric( 10 , 2 )|decimal(10,2)",
                "decimal(5)|decimal(5,0)",
                "character varying (20)|text(20)",
                "timestamp(3)|timestamp(3)",
                "time(6)|time",
                "timestamp with time zone|timestamptz"
            })
    void aTypeIsReadAsUsersSpellItAndAsItIsShown(String spelling, String shown) {
        assertThat(type(spelling)).hasToString(shown).isEqualTo(type(shown));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "money", "int(4)", "decimal(2,3)", "decimal(0)", "text(0)", "text(1,2)", "time(1,1)"})
    void whatIsNoTypeIsRefused(String spelling) {
        assertThat(DataType.parse(spelling)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "int16|int64|int64",
                "float|double|double",
                "int32|decimal(12,2)|decimal(12,2)",
                "int64|decimal(15,2)|decimal",
                "decimal(5,2)|decimal(5,3)|decimal",
                "int32|double|decimal",
                "text(3)|text(9)|text(9)",
                "text(30)|int16|text",
                "time(0)|time|time",
                "date|timestamp|text",
                "timestamp|timestamptz|text",
                "boolean|int16|text"
            })
    void wideningGivesTheSameTypeFromEitherSide(String first, String second, String wide) {
        assertThat(type(first).widen(type(second))).isEqualTo(type(wide));
        assertThat(type(second).widen(type(first))).isEqualTo(type(wide));
    }

    @Test
    void aDecimalWithAFloatingPointHoldsAnyScaleOfAsManyDigits() {
        DataType floating = DataType.decimal(DataType.DOUBLE_DIGITS, DataType.ANY);

        assertThat(floating.holds(type("decimal(15,4)"))).isTrue();
        assertThat(floating.holds(type("int64"))).isFalse();
        assertThat(floating.holds(type("decimal"))).isFalse();
        assertThat(type("decimal(40,20)").holds(floating)).isFalse();
    }
}
