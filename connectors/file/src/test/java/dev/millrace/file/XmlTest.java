package dev.millrace.file;

import static dev.millrace.file.Read.row;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class XmlTest {
    @TempDir
    Path folder;

    private Read xml(String content) {
        return Read.of(folder, "data.xml", content);
    }

    @Test
    void attributesAndChildrenAreColumnsAndWhatIsNestedOrRepeatedIsJson() {
        Read read = xml("""
                <?xml version="1.0"?>
                <!DOCTYPE shop SYSTEM "missing.dtd">
                <shop xmlns:dc="urn:dc"><title>Stock</title><items><!-- <item id="0"/> -->
                  <item id="1"><dc:name>Tea &amp; <![CDATA[</item>]]></dc:name><tag>a</tag><tag>b</tag><price unit="kg">1.5</price><note/></item>
                  <item id='2'><dc:name xsi:nil="true"/><tag>c</tag><note>a <b>bold</b> word</note></item>
                </items></shop>
                """).run();

        assertThat(read.types()).containsExactly("id int64", "dc:name text", "tag json", "price json", "note text");
        assertThat(read.rows)
                .containsExactly(
                        row("1", "Tea & </item>", "[\"a\",\"b\"]", "{\"@unit\":\"kg\",\"#text\":\"1.5\"}", ""),
                        row("2", null, "\"c\"", null, "a <b>bold</b> word"));
        assertThat(read.detected).containsEntry("element", "item");
    }

    @Test
    void oneRecordIsATableTooAndSeveralKindsNeedAChoice() {
        assertThat(xml("<rows><row><a>1</a></row></rows>").run().types()).containsExactly("a int64");
        assertThat(xml("<row><a>1</a></row>").run().types()).containsExactly("a int64");
        String two = "<r><u n='1'/><u n='2'/><p n='3'/><p n='4'/></r>";
        assertThatThrownBy(() -> xml(two).run()).hasMessageContaining("--from element=u or --from element=p");
        assertThat(xml(two).with("element", "p").run().column(0)).containsExactly("3", "4");
    }

    @Test
    void theRootMayHaveTheNameOfItsRecords() {
        String both = "<i>\n<i><a>1</a></i>\n<i><a>2</a></i>\n</i>\n";
        for (Read read :
                List.of(xml(both), xml(both).with("element", "i"), xml(both).splitEvery(1))) {
            assertThat(read.run().column(0)).containsExactly("1", "2");
        }
        assertThatThrownBy(() -> xml("<i><i a='1'/><i a='2'/><a>3</a></i><i a='4'/></i>")
                        .splitEvery(1)
                        .run())
                .hasMessageContaining("no start tag");
        assertThat(xml("<i><meta>x</meta><i a='1'/><i a='2'/></i>")
                        .with("element", "i")
                        .run()
                        .column(0))
                .containsExactly("1", "2");
        assertThat(xml("<i a='1'><i a='2'/></i>").with("element", "i").run().column(0))
                .containsExactly("1");
        assertThatThrownBy(() -> xml("<i><i a='1'/><i a='2'/>").run()).hasMessageContaining("cut short");
    }

    @Test
    void aMalformedRecordCostsOnlyItself() {
        Read read = xml("<r>\n<i><a>1</a></i>\n<i><a>R & D</a></i>\n<i><a>2</b></i>\n<i><a>3</a></i></r>")
                .run();

        assertThat(read.column(0)).containsExactly("1", "3");
        assertThat(read.rejects)
                .extracting(Read.Rejected::line, Read.Rejected::raw)
                .containsExactly(tuple(3L, "<i><a>R & D</a></i>"), tuple(4L, "<i><a>2</b></i>"));
    }

    @Test
    void whatMayHaveBeenMeantAsARecordIsNeverLeftOutInSilence() {
        assertThatThrownBy(() -> xml("<r><i a='1'/><i a='2'/>< i a='3'/></r>").run())
                .hasMessageContaining("broken tag");
        assertThat(xml("<r><first a='0'/><i a='1'/><i a='2'/><last><a>3</a></last></r>")
                        .run()
                        .notices())
                .contains("<first>", "<last>")
                .doesNotContain("<a>");
    }

    @Test
    void theDeclaredEncodingIsUsed() {
        String content = "<?xml version='1.0' encoding='ISO-8859-1'?><r><i a='é'/><i a='ü'/></r>";

        assertThat(new Read(Read.save(folder.resolve("latin.xml"), content.getBytes(ISO_8859_1)))
                        .run()
                        .column(0))
                .containsExactly("é", "ü");
    }

    @Test
    void entitiesAreRefusedAndNeverRead() {
        Path secret = Read.save(folder.resolve("secret"), "hidden".getBytes(UTF_8));
        for (String entity :
                List.of("x SYSTEM '" + secret.toUri() + "'", "% x SYSTEM '" + secret.toUri() + "'", "x 'ha'")) {
            assertThatThrownBy(() -> xml("<!DOCTYPE r [<!-- > --><!ENTITY " + entity + ">]><r><i>&x;</i><i>b</i></r>")
                            .run())
                    .hasMessageContaining("declares entities");
        }
        Path dtd = Read.save(folder.resolve("outside.dtd"), "<!ENTITY x 'hidden'>".getBytes(UTF_8));
        Read read = xml("<!DOCTYPE r SYSTEM '" + dtd.toUri() + "'><r><i>&x;</i><i>b</i></r>")
                .run();
        assertThat(read.column(0)).containsExactly("b");
        assertThat(read.rejects).hasSize(1);
    }

    @Test
    void aDocumentThatIsCutShortAnywhereIsRefused() {
        String whole = "<r><i a='1'/><i a='2'><b>x</b></i><end/></r>";
        for (int length = 1; length < whole.length(); length++) {
            Read read = xml(whole.substring(0, length)).splitEvery(1);
            assertThatThrownBy(read::run)
                    .as(whole.substring(0, length))
                    .hasMessageMatching("(?s).*data.xml.*(cut short|no XML element).*");
        }
    }

    @Test
    void deepNestingIsRefused() {
        String deep = "<r><i/><i>" + "<a>".repeat(100_000) + "</a>".repeat(100_000) + "</i></r>";

        assertThatThrownBy(() -> xml(deep).run()).hasMessageContaining("levels deep");
        assertThatThrownBy(() -> xml(deep).with("element", "i").run()).hasMessageContaining("levels deep");
    }

    @Test
    void recordsThatAreSpelledOtherwiseAreNotTakenForNone() {
        assertThatThrownBy(() -> xml("<r xmlns:n='u'><n:Order id='3'/></r>")
                        .with("element", "order")
                        .run())
                .hasMessageContaining("--from element=n:Order");
    }

    @Test
    void aRootWithValuesAndNoChildrenIsARecordOrAnEmptyListAsTheUserSays() {
        for (String document : List.of("<o id='3'/>", "<o id='3'></o>", "<o>3</o>", "<o><![CDATA[3]]></o>")) {
            assertThatThrownBy(() -> xml(document).run()).hasMessageContaining("--from element=o");
            assertThat(xml(document).with("element", "o").run().column(0)).containsExactly("3");
            assertThatThrownBy(() -> xml(document).with("element", "item").run())
                    .hasMessageContaining("has no records");
        }
        assertThatThrownBy(() -> xml("<o xmlns='urn:x'> <!-- none --> </o>").run())
                .hasMessageContaining("has no records");
    }
}
