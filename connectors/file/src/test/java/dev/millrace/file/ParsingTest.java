package dev.millrace.file;

import static dev.millrace.file.Read.row;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.millrace.sdk.batch.Batch;
import dev.millrace.sdk.batch.RawRecord;
import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.DataType;
import dev.millrace.sdk.schema.Kind;
import dev.millrace.sdk.schema.Typing;
import dev.millrace.sdk.source.Source;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ParsingTest {
    @TempDir
    Path folder;

    @Test
    void aQuotedFieldKeepsItsCommaLineBreakAndDoubledQuote() {
        Read read = Read.of(folder, "id,note\n1,\"a,b\r\nc \"\"d\"\"\"\n2,5\" disk\n")
                .run();

        assertThat(read.rows).containsExactly(row("1", "a,b\r\nc \"d\""), row("2", "5\" disk"));
    }

    @Test
    void everyKindOfLineEndEndsARecordAndSoDoesTheEndOfTheFile() {
        assertThat(Read.of(folder, "a,b\r1,2\r\n3,4\n5,6").run().column(0)).containsExactly("1", "3", "5");
    }

    @Test
    void theEmptyStringNullAndTheirNamesAreFourValues() {
        Read read = Read.of(folder, "id,text\n1,\"\"\n2,\n3,NULL\n4,\\N\n").run();

        assertThat(read.column(1)).containsExactly("", null, "NULL", "\\N");
    }

    @Test
    void theNullOptionNamesAWordThatOnlyQuotesKeepAsText() {
        Read read = Read.of(folder, "n,text\n1,NA\nNA,\"NA\"\n\"NA\",x\n\"\",\"\"\n")
                .with("null", "NA")
                .run();

        assertThat(read.table.types().get(0).kind()).isEqualTo(Kind.INT64);
        assertThat(read.rows).containsExactly(row("1", null), row(null, "NA"), row(null, "x"), row(null, ""));
    }

    @Test
    void raggedRowsAreRejectedWithTheirLinesAndWithNoValueThatCouldPassForAKey() {
        Read read =
                Read.of(folder, "a,b,c\n1,\"x\ny\",3\n\"4\"\"\",5,6,7\r\n8,9").run();

        assertThat(read.rows).containsExactly(row("1", "x\ny", "3"));
        assertThat(read.rejects)
                .containsExactly(
                        new Read.Rejected(
                                4,
                                16,
                                "\"4\"\"\",5,6,7",
                                "\r\n",
                                "the record has 4 fields instead of 3",
                                row(null, null, null)),
                        new Read.Rejected(
                                5, 29, "8,9", "", "the record has 2 fields instead of 3", row(null, null, null)));
    }

    @Test
    void aStrayQuoteThatALaterOneClosesIsRejectedWithAllTheLinesThatItTookIn() {
        Read read = Read.of(folder, "a,b\n1,\"x\n2,y\n3,\"z\"\n4,w\n").run();

        assertThat(read.rows).containsExactly(row("4", "w"));
        assertThat(read.rejects.get(0).raw()).isEqualTo("1,\"x\n2,y\n3,\"z\"");
        assertThat(read.rejects.get(0).reason()).contains("text after a closing quote", "3 lines");
    }

    @Test
    void anUnclosedQuoteFailsTheFileIfItTakesInLaterLinesAndIsOneRejectIfNot() {
        assertThatThrownBy(() -> Read.of(folder, "a,b\n1,x\n2,\"y\n3,z\n").run())
                .isInstanceOf(MillraceException.class)
                .hasMessageContainingAll("line 3", "unclosed quote");

        Read read = Read.of(folder, "a,b\n1,x\n2,\"y\n").run();
        assertThat(read.rows).hasSize(1);
        assertThat(read.rejects.get(0).reason()).isEqualTo("the record has a quote that is never closed");
    }

    @Test
    void invalidUtf8RejectsItsRowNamesTheOptionAndLeavesTheTypesAlone() {
        Path file = Read.save(
                folder.resolve("latin.csv"), "id,name,n\n1,café,1\n2,tea,2\n3,milk,3é\n".getBytes(ISO_8859_1));

        Read read = new Read(file).run();

        assertThat(read.table.types().get(2).kind()).isEqualTo(Kind.INT64);
        assertThat(read.rows).containsExactly(row("2", "tea", "2"));
        assertThat(read.rejects).hasSize(2).allMatch(reject -> reject.reason().contains("encoding="));
        assertThat(read.rejects.get(0).values()).isEqualTo(row("1", null, "1"));
        assertThat(new Read(file).with("encoding", "windows-1252").run().column(1))
                .containsExactly("café", "tea", "milk");
    }

    @Test
    void aRecordAtTheLimitIsReadAndOneOverItIsRefusedByLine() {
        String longest = "x".repeat(Batch.MAX_RECORD_BYTES - 2);

        assertThat(Read.of(folder, "a,b\r\n1," + longest + "\r\n2,y\r\n").run().column(1))
                .extracting(String::length)
                .containsExactly(longest.length(), 1);
        assertThatThrownBy(() ->
                        Read.of(folder, "a,b\n1,y\n2,\"" + longest + "\n3,z\n").run())
                .hasMessageContainingAll("line 3", "16 MB", "unclosed quote");
    }

    @Test
    void anEscapeCharacterMakesQuotesDelimitersAndLineEndsOrdinary() {
        String content = "a,b\n\"x\\\"y\\\\\",p\\,q\nC:\\temp,one\\\r\ntwo\n\\N,\\\\N\n";
        for (int bytes = 1; bytes < content.length(); bytes++) {
            assertThat(Read.of(folder, content)
                            .with("escape", "\\")
                            .with("null", "\\N")
                            .splitEvery(bytes)
                            .bufferOf(bytes)
                            .run()
                            .rows)
                    .containsExactly(row("x\"y\\", "p,q"), row("C:\\temp", "one\r\ntwo"), row(null, "\\N"));
        }
        assertThat(Read.of(folder, "a,b\n1,\"x\\\"y\"\n2,z\n")
                        .run()
                        .rejects
                        .get(0)
                        .reason())
                .contains("--from escape=");
    }

    @Test
    void commentLinesAreLeftOutEvenIfTheyHaveQuotesButNotInsideAField() {
        String content = "# made \"today\n# by,a,tool\na,b\n1,\"x\n# kept\"\n#,\"open\n2,#y\n3\n";
        for (int bytes = 1; bytes < content.length(); bytes++) {
            Read read = Read.of(folder, content)
                    .with("comment", "#")
                    .splitEvery(bytes)
                    .run();
            assertThat(read.rows).containsExactly(row("1", "x\n# kept"), row("2", "#y"));
            assertThat(read.rejects).extracting(Read.Rejected::line).containsExactly(8L);
        }
    }

    @Test
    void aBoundaryAtEveryByteGivesTheSameRowsAndRejects() {
        String content = "a,b\r\n1,\"x\n2,y\r\n3,\"\"z\"\"\n\"\r\n\r\n4\r5,6\"\n,\n\"7\"x,8\n9,\"\"\r\n10,end";
        Read whole = Read.of(folder, content).run();
        assertThat(whole.column(0)).containsExactly("1", "5", "9", "10");
        assertThat(whole.rejects).extracting(Read.Rejected::line).containsExactly(7L, 10L);

        for (int bytes = 1; bytes <= content.length(); bytes++) {
            Read split = Read.of(folder, content).splitEvery(bytes).run();
            assertThat(split.rows).isEqualTo(whole.rows);
            assertThat(split.locators).isSorted().doesNotHaveDuplicates();
            assertThat(split.rejects).isEqualTo(whole.rejects);
            assertThat(split.scan.estimatedRows()).isEqualTo(6);
        }
    }

    @Test
    void everyByteOfARecordCanFallOnTheEdgeOfABuffer() {
        String tricky = "2,\"a\"\"\r\nb\"\r\n3\r\n";
        for (int shift = 0; shift <= tricky.length() + 2; shift++) {
            String padding = "1," + "x".repeat((128 << 10) - 2 - shift) + "\n";

            for (int splitBytes : new int[] {1, 1 << 20}) {
                Read read = Read.of(folder, "a,b\n" + padding + tricky + "4,y\n")
                        .splitEvery(splitBytes)
                        .run();
                assertThat(read.rows.subList(1, 3)).containsExactly(row("2", "a\"\r\nb"), row("4", "y"));
                assertThat(read.rejects).extracting(Read.Rejected::line).containsExactly(5L);
            }
        }
    }

    @Test
    void aRequestMayPickAndReorderColumns() {
        Read read = Read.of(folder, "a,b,c\n1,2,3\n")
                .asking(
                        new Column("c", DataType.TEXT, Typing.INFERRED),
                        new Column("a", DataType.of(Kind.DOUBLE), Typing.DECLARED))
                .run();

        assertThat(read.rows).containsExactly(row("3", "1"));
    }

    @Test
    void recallFindsTheRawRecordsOfLocators() {
        Read read = Read.of(folder, "a,b\n1,\"x\ny\"\n2,\"\"\"\"\r\n3,z\n")
                .splitEvery(12)
                .run();
        try (Source source = read.open()) {
            Map<Long, RawRecord> found = read.plan(source).recall(read.locators.subList(1, 3));

            assertThat(new TreeMap<>(found).values())
                    .extracting(RawRecord::line, raw -> new String(raw.bytes(), UTF_8), RawRecord::terminator)
                    .containsExactly(tuple(4L, "2,\"\"\"\"", "\r\n"), tuple(5L, "3,z", "\n"));
        }
    }

    @Test
    void anotherQuoteOrNoneCanBeChosen() {
        assertThat(Read.of(folder, "a,b\n'x,''y',\"\n").with("quote", "'").run().rows)
                .containsExactly(row("x,'y", "\""));
        assertThat(Read.of(folder, "a,b\n\"x,y\"\n").with("quote", "none").run().rows)
                .containsExactly(row("\"x", "y\""));
    }
}
