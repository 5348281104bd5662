package dev.millrace.engine.verify.value;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.sdk.batch.ByteSink;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DocumentsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            { "b" : [ 1 , { } , [ ] ] , "a" : null }  | {"a":null,"b":[1,{},[]]}
            {"z":{"y":1,"x":2,"y":3},"":true}         | {"":true,"z":{"x":2,"y":3}}
            [1.50, 1e2, -0.0, 0, 100, 12E-3, 1e50]    | [1.5,100,0,0,100,0.012,1E+50]
            ["\\u0041\\/\\u000A", "\\ud83d\\ude42 "]  | ["A/\\n","🙂 "]
            {"\\u0061":1,"a\\"":2,"a":3}              | {"a":3,"a\\"":2}
            """)
    void aDocumentHasOneSpelling(String written, String normal) {
        assertThat(normalise(written)).isEqualTo(normal);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                " ",
                "[1, ]",
                "[1 2]",
                "{\"a\" 1}",
                "{ a:1}",
                "[ 01]",
                "[ +1]",
                "[ 1.]",
                "[ tru]",
                "1 1",
                "[ \"a",
                "[ \"\\",
                "[ \"\\x\"]",
                "[ \"\\u12\"]",
                "[ \"\\ud83d\"]",
                "[ \"\t\"]",
                "[ 1e999999999]"
            })
    void whatIsNoDocumentStaysAsItIs(String text) {
        assertThat(normalise(text)).isEqualTo(text);
    }

    @Test
    void aDocumentTooDeepToWalkStaysAsItIs() {
        String deep = "[ ".repeat(100_000) + "]".repeat(100_000);

        assertThat(normalise(deep)).isEqualTo(deep);
    }

    private static String normalise(String text) {
        byte[] bytes = ("[" + text + "\"]").getBytes(UTF_8);
        ByteSink out = ByteSink.of(new byte[] {'>'});
        Documents.normalise(bytes, 1, bytes.length - 2, out);
        return out.toString().substring(1);
    }
}
