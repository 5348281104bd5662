package dev.millrace.sql.generic.value;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.sdk.batch.Vector;
import dev.millrace.sdk.schema.DataType;
import dev.millrace.sdk.schema.Kind;
import dev.millrace.sdk.text.TextCodec;
import org.junit.jupiter.api.Test;

class ValuesTest {
    @Test
    void aNumberBeyondTheTypeThatItsDriverNamesIsRefusedRatherThanCut() {
        DataType type = DataType.of(Kind.INT32);
        Vector out = new Vector(type, 1, 0);

        assertThat(Values.add(1L << 40, type, out, TextCodec.of(type))).contains("out of range");
        assertThat(out.size()).isZero();
    }
}
