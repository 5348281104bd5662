package dev.millrace.file;

import static dev.millrace.file.Read.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JsonTest {
    @TempDir
    Path folder;

    private Read json(String content) {
        return Read.of(folder, "data.json", content.replace('\'', '"'));
    }

    private Read lines(String content) {
        return Read.of(folder, "data.jsonl", content.replace('\'', '"'));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "[{'a':1,'b':'x'},{'b':'y','a':2}]",
                "\uFEFF [\r\n  {\r\n 'a' : 1 , 'b' : '\\u0078' } ,\r\n {'a':2,'b':'y'} ]\r\n",
                "{'a':1,'b':'x'}\n{'a':2,'b':'y'}",
                "{\n'a':1,'b':'x'}{'a':2,\n'b':'y'}",
                "{'meta':{'tags':['[','{']},'data':{'items':[{'a':1,'b':'x'},{'a':2,'b':'y'}]},'next':'}'}"
            })
    void recordsAreFoundHoweverADocumentHoldsThem(String content) {
        assertThat(json(content).run().rows).containsExactly(row("1", "x"), row("2", "y"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"{'a':1},\n{'a':2}\n", "[\n{'a':1},\n{'a':2}\n]\n"})
    void linesMayKeepWhatIsLeftOfAnArray(String content) {
        assertThat(lines(content).run().rows).containsExactly(row("1"), row("2"));
    }

    @Test
    void aPathPicksOneOfSeveralArraysAndWithoutOneTheChoiceIsOffered() {
        String content = "{'users':[{'u':1}],'pages':[{'rows':[{'r':2}]}]}";

        assertThatThrownBy(() -> json(content).run()).hasMessageContaining("--from path=users or --from path=pages");
        assertThat(json(content).with("path", "$.pages[0].rows").run().types()).containsExactly("r int64");
        assertThat(json(content).with("path", "$").run().types()).containsExactly("users json", "pages json");
        assertThatThrownBy(() -> json(content).with("path", "user").run()).hasMessageContaining("there is no user");
    }

    @Test
    void valuesKeepTheTypesThatJsonGivesThem() {
        Read read = lines("""
                {'n':1,'s':'007','t':'12','f':1e-7,'big':12345678901234567890123.10,'b':true,'d':'2026-01-31','o':{'k': [1, null]},'e':'','m':1}
                {'n':null,'s':'\\ud834\\udd1e\\n','t':'13','f':2.5,'big':1,'b':false,'d':null,'o':'say \\'hi\\'','e':null,'m':'x'}
                """).run();

        assertThat(read.types())
                .containsExactly(
                        "n int64",
                        "s text",
                        "t text",
                        "f decimal",
                        "big decimal",
                        "b boolean",
                        "d date",
                        "o json",
                        "e text",
                        "m text");
        assertThat(read.rows)
                .containsExactly(
                        row(
                                "1",
                                "007",
                                "12",
                                "0.0000001",
                                "12345678901234567890123.10",
                                "true",
                                "2026-01-31",
                                "{\"k\": [1, null]}",
                                "",
                                "1"),
                        row(null, "𝄞\n", "13", "2.5", "1", "false", null, "\"say \\\"hi\\\"\"", null, "x"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"data.jsonl", "data.json"})
    void keysValuesAndNestingThatFirstAppearLateAreNotLost(String name) {
        String usual = "{\"id\":1,\"gap\":null,\"tag\":\"a\"}\n".repeat(30_000);
        for (String late : List.of("{\"late\":2}", "{\"gap\":2}", "{\"tag\":[2]}")) {
            Read read = Read.of(folder, name, usual + late + "\n" + usual.substring(0, usual.length() / 10))
                    .run();

            assertThat(read.restarted).isTrue();
            assertThat(read.types()).containsAnyOf("late int64", "gap int64", "tag json");
            assertThat(read.rows.get(30_000)).containsAnyOf("2", "[2]");
        }
    }

    @Test
    void aBadRecordIsRejectedWithItsLineAndAddsNoColumn() {
        String bad = "{'a':1,'junk':tru}\n42\n{'a':1,'a':2}\n{'a':01}\n{'a':'\\ud800'}\n{'a':[1,]}\n";
        for (Read read : List.of(
                lines("{'a':1}\n" + bad + "{'a':2}\n"), json("[{'a':1},\n" + bad.replace("\n", ",\n") + "{'a':2}]"))) {
            assertThat(read.run().rows).containsExactly(row("1"), row("2"));
            assertThat(read.rejects).extracting(Read.Rejected::line).containsExactly(2L, 3L, 4L, 5L, 6L, 7L);
            assertThat(read.rejects.get(1).raw()).isEqualTo("42");
            assertThat(read.rejects.get(2).reason()).contains("twice");
        }
    }

    @Test
    void aDocumentThatIsCutShortAnywhereIsRefused() {
        String whole = "{'rows':[{'a':1},{'a':'x'}],'total':2}";
        for (int length = 0; length < whole.length(); length++) {
            Read read = json(whole.substring(0, length)).splitEvery(1);
            assertThatThrownBy(read::run).hasMessageMatching("(?s).*data.json.*(cut short|is empty).*");
        }
    }

    @Test
    void pythonsNanLeavesAColumnNumeric() {
        assertThat(lines("{'a':1.5}\n{'a':NaN}\n{'a':-Infinity}").run().types()).containsExactly("a decimal");
    }

    @Test
    void deepNestingIsRefused() {
        String deep = "{'a':" + "[".repeat(100_000) + "]".repeat(100_000) + "}";

        assertThatThrownBy(() -> lines("{'a':1}\n" + deep).run()).hasMessageContainingAll("line 2", "1000 levels");
        assertThatThrownBy(() -> json("[" + deep + "]").run()).hasMessageContaining("1000 levels");
    }

    @Test
    void aFileWithoutObjectsSaysSo() {
        assertThatThrownBy(() -> json("[1,2]").run()).hasMessageContaining("not a JSON object");
    }
}
