package dev.millrace.file;

import static dev.millrace.file.Read.row;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.sdk.error.UsageException;
import dev.millrace.sdk.schema.Kind;
import dev.millrace.sdk.state.Mode;
import java.nio.charset.Charset;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LayoutTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "sku;name;qty\nA;x, y;1\nB;z;2\n",
                "sku\tname\tqty\nA\tx, y\t1\nB\tz\t2\n",
                "sku|name|qty\nA|x, y|1\nB|z|2\n",
                "sep=^\r\nsku^name^qty\r\nA^x, y^1\r\nB^z^2\r\n",
                "\uFEFFsku,name,qty\nA,\"x, y\",1\nB,z,2\n",
                "\"sku\",\"name\",\"qty\"\n\"A\",\"x, y\",\"1\"\n\"B\",\"z\",\"2\"\n",
                " sku ,name\u00a0,\tqty\nA,\"x, y\",1\nB,z,2\n",
                "\n\nsku,name,qty\n\nA,\"x, y\",1\n,,\n  \nB,z,2\n,,\n\u001a",
                "sku, name, qty\nA, \"x, y\", 1\nB, z, 2\n",
                "sku,name,qty,\nA,\"x, y\",1,\nB,z,2,\n",
                "sku, name, qty\nA,\"x, y\", 1\nB, z, 2\n",
                "Stock report\nsku,name,qty\nA,\"x, y\",1\nB,z,2\n",
                "Stock report,,\nMade on 2026-01-31,,\n,,\nsku,name,qty\nA,\"x, y\",1\nB,z,2\n",
                "Stock, by item\n\nsku;name;qty\nA;x, y;1\nB;z;2\n"
            })
    void aFileAsPeopleSaveItReadsLikeACleanOne(String content) {
        Read read = Read.of(folder, content).run();

        assertThat(read.table.columnNames()).containsExactly("sku", "name", "qty");
        assertThat(read.table.types().get(2).kind()).isEqualTo(Kind.INT64);
        assertThat(read.rows).containsExactly(row("A", "x, y", "1"), row("B", "z", "2"));
        assertThat(read.rejects).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"})
    void aByteOrderMarkDecidesTheEncoding(String encoding) {
        Path file =
                Read.save(folder.resolve("marked.csv"), "\uFEFFsku,qty\né𝄞,1\n".getBytes(Charset.forName(encoding)));

        Read read = new Read(file).with("encoding", "windows-1252").run();

        assertThat(read.table.columnNames()).containsExactly("sku", "qty");
        assertThat(read.rows).containsExactly(row("é𝄞", "1"));
    }

    @Test
    void bytesThatTheNamedEncodingLacksRejectTheirRecordWhichKeepsThem() {
        Path file = Read.save(folder.resolve("odd.csv"), "a\né\né\u0081x\nz\n".getBytes(ISO_8859_1));
        Read read = new Read(file).with("encoding", "windows-1252").run();

        assertThat(read.column(0)).containsExactly("é", "z");
        assertThat(read.rejects).singleElement().satisfies(reject -> {
            assertThat(reject.line()).isEqualTo(3);
            assertThat(reject.reason()).contains("not valid windows-1252", "encoding=");
        });
        assertThat(read.records.get(0).bytes()).isEqualTo("é\u0081x".getBytes(ISO_8859_1));
    }

    @Test
    void aHeaderThatIsNotUtf8NamesTheOption() {
        Path file = Read.save(folder.resolve("latin.csv"), "größe,n\n1,2\n".getBytes(ISO_8859_1));

        assertThatThrownBy(() -> new Read(file).run()).hasMessageContainingAll("header on line 1", "encoding=");
    }

    @Test
    void aTitleIsAnnouncedAndSkipOverrulesIt() {
        String content = "Stock,\nsku,qty\nA,1\n";

        assertThat(Read.of(folder, content).run().notices()).contains("line 2 as the header", "skip=0");
        assertThat(Read.of(folder, content).with("skip", "0").run().rows).hasSize(2);
        assertThat(Read.of(folder, "a \"title\nx,y\nsku,qty\nA,1\n")
                        .with("skip", "2")
                        .run()
                        .rows)
                .containsExactly(row("A", "1"));
    }

    @Test
    void aHeaderWithFewNamesIsNotTakenForATitle() {
        assertThat(Read.of(folder, "name,,\na,1,2\nb,3,4\n").run().rows).hasSize(2);
        assertThat(Read.of(folder, "\"name\",\"\"\na,b\nc,d\n").run().rows).hasSize(2);
        assertThat(Read.of(folder, "\"\"\na\nb\n").run().rows).hasSize(2);
        assertThat(Read.of(folder, ",name\na,b\nc,d\n").run().rows).hasSize(2);
        assertThat(Read.of(folder, "a,b\nx,y,z\nx,y,z\n").run().rejects).hasSize(2);
    }

    @Test
    void unnamedAndRepeatedHeadersGetDistinctNames() {
        assertThat(Read.of(folder, "a,,a,a_2,column_2\n1,2,3,4,5\n").run().table.columnNames())
                .containsExactly("a", "column_2_2", "a_3", "a_2", "column_2");
    }

    @Test
    void headersThatDifferOnlyInCaseAreRepeatsUnlessWeWroteThem() {
        assertThat(Read.of(folder, "ID,id\n1,2\n").run().table.columnNames()).containsExactly("ID", "id_2");

        new Write(folder.resolve("ours.csv"), new MemoryState(), Write.texts("ID", "id"), Mode.MIRROR).publish();
        assertThat(new Read(folder.resolve("ours.csv")).run().table.columnNames())
                .containsExactly("ID", "id");
    }

    @Test
    void anUnnamedColumnIsKeptForOneValueAnywhere() {
        String rows = "1,2,\n".repeat(10_000);

        assertThat(Read.of(folder, "a,b,\n" + rows + "3,4,x\n" + rows.repeat(30))
                        .run()
                        .rows
                        .get(10_000))
                .isEqualTo(row("3", "4", "x"));
    }

    @Test
    void aSpaceAfterADelimiterIsPartOfTheValueUnlessEveryDelimiterHasOne() {
        assertThat(Read.of(folder, "a,b\n1, x\n").run().column(1)).containsExactly(" x");
        assertThat(Read.of(folder, "a, b\n1,y\n2, x\n").run().column(1)).containsExactly("y", " x");
        assertThat(Read.of(folder, "a, b\n1, x\n").with("delimiter", ",").run().column(1))
                .containsExactly(" x");
        assertThat(Read.of(folder, "a, b\n1, \"x\ny\"\n2,  z\n")
                        .splitEvery(1)
                        .run()
                        .column(1))
                .containsExactly("x\ny", " z");
    }

    @Test
    void aSecondRowOfHeadingsIsKeptAsDataAndAnnounced() {
        Read read = Read.of(folder, "Item,Stock,\nsku,qty,price\nA,1,2.5\n").run();

        assertThat(read.rows).hasSize(2);
        assertThat(read.notices()).contains("--from skip=1");
    }

    @Test
    void aFirstRowThatLooksLikeDataIsAnnouncedAndCanBeReadAsData() {
        assertThat(Read.of(folder, "1,x\n2,y\n").run().notices()).contains("header=false");

        Read read = Read.of(folder, "1,x\n2,y\n").with("header", "false").run();
        assertThat(read.table.columnNames()).containsExactly("column_1", "column_2");
        assertThat(read.rows).hasSize(2);
    }

    @Test
    void rowsOfOnlyDelimitersAreAnnouncedAndCanBeKept() {
        String content = "a,b\n1,2\n,\n";

        assertThat(Read.of(folder, content).run().notices()).contains("empty-rows=true");
        assertThat(Read.of(folder, content).with("empty-rows", "true").run().rows)
                .containsExactly(row("1", "2"), row(null, null));
    }

    @Test
    void withOneColumnABlankLineIsNullAndAnOddDelimiterIsText() {
        assertThat(Read.of(folder, "name\na\n\nb;c\nd\n").run().column(0)).containsExactly("a", null, "b;c", "d");
    }

    @ParameterizedTest
    @CsvSource({
        "delimiter,ab",
        "delimiter,\"",
        "quote,«",
        "encoding,klingon",
        "timezone,Mars",
        "decimal,x",
        "date-format,iso"
    })
    void aMalformedOptionIsRefusedByName(String option, String value) {
        assertThatThrownBy(() -> Read.of(folder, "a\n").with(option, value).run())
                .isInstanceOf(UsageException.class)
                .hasMessageContaining(option);
    }
}
