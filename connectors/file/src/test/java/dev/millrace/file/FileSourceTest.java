package dev.millrace.file;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.sdk.batch.Rows;
import dev.millrace.sdk.connector.Connector;
import dev.millrace.sdk.connector.Endpoint;
import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.source.Scan;
import dev.millrace.sdk.source.Source;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FileSourceTest {
    @TempDir
    Path folder;

    private Path save(String name, String content) {
        return Read.save(folder.resolve(name), content.getBytes(UTF_8));
    }

    @Test
    void theConnectorIsFoundAsAServiceAndTakesEndpointsWithoutAScheme() {
        Connector connector = ServiceLoader.load(Connector.class).stream()
                .map(ServiceLoader.Provider::get)
                .filter(found -> found.name().equals("file"))
                .findFirst()
                .orElseThrow();

        assertThat(connector.handles(new Endpoint("exports/orders.csv"))).isTrue();
        assertThat(connector.handles(new Endpoint("sqlite:shop.db"))).isFalse();
    }

    @Test
    void aPathIsIdentifiedAlikeThroughLinksAndBeforeItExists() throws IOException {
        Path real = Files.createDirectory(folder.resolve("real")).toRealPath();
        Files.createSymbolicLink(folder.resolve("link"), real);
        Files.createSymbolicLink(folder.resolve("alias.csv"), Path.of("link/new/out.csv"));
        Supplier<List<String>> identities = () -> Stream.of("link/./new/out.csv", "alias.csv")
                .map(path -> new FileConnector().identify(new Endpoint(folder + "/" + path)))
                .toList();

        assertThat(identities.get()).containsOnly(real + "/new/out.csv");
        Files.createFile(Files.createDirectory(real.resolve("new")).resolve("out.csv"));
        assertThat(identities.get()).containsOnly(real + "/new/out.csv");
    }

    @Test
    void aFolderHasATableForEachFileInAKnownFormat() {
        Stream.of("b.TSV", "a.csv", "twin.csv", "twin.tsv", "100%.csv", ".hidden.csv", "_millrace_x.csv", "notes.txt")
                .forEach(name -> save(name, "v\n"));

        try (Source source = new Read(folder).open()) {
            assertThat(source.tables())
                    .extracting(entry -> entry.name().name())
                    .containsExactly("100%", "a", "b", "twin.csv", "twin.tsv");
        }
    }

    @Test
    void aFileWithOnlyAHeaderIsAnEmptyTableWhateverItsExtension() {
        Read read = new Read(save("export.txt", "a\tb")).run();

        assertThat(read.table.name()).isEqualTo(TableName.of("export"));
        assertThat(read.table.columnNames()).containsExactly("a", "b");
        assertThat(read.scan.splits().toList()).isEmpty();
    }

    @Test
    void whatIsNoTableIsRefusedWithItsCause() throws IOException {
        assertRefused(folder, "no files in a known format");
        assertRefused(folder.resolve("missing.csv"), "no such file");
        assertRefused(save("zero.csv", ""), "is empty");
        assertRefused(save("blank.csv", "\n\n"), "is empty");
        assertRefused(save("rows.json", "[]"), "has no records");
        assertRefused(save("rows.avro", "x"), ".avro files are not supported");
        assertRefused(save("rows.csv.xz", "x"), "only gzip, zstd and zip");
        assertRefused(save("shop.db", ""), "sqlite:");
        assertRefused(save("sheet.csv", "PK\3\4"), "xlsx");
        assertRefused(save("wide.csv", "a\0,\0b\0"), "encoding=utf-16le");
        assertRefused(folder.resolve("*.tsv"), "No file matches");
        assertRefused(Path.of("-"), "standard input is empty");
    }

    private static void assertRefused(Path path, String cause) {
        assertThatThrownBy(() -> new Read(path).run())
                .isInstanceOf(MillraceException.class)
                .hasMessageContaining(cause);
    }

    @ParameterizedTest
    @ValueSource(strings = {"a,b\n1,2\n3,4\n", "a,b\n", "a,b\n7,8\n"})
    void aFileThatChangesWhileItIsReadFailsTheLoad(String changed) throws IOException {
        Path file = save("data.csv", "a,b\n1,2\n");
        Files.setLastModifiedTime(file, FileTime.fromMillis(0));
        Read read = new Read(file);
        try (Source source = read.open()) {
            Scan scan = read.plan(source);
            save("data.csv", changed);

            assertThatThrownBy(() -> scan.read(scan.splits().toList().get(0), rows -> {}))
                    .hasMessageContaining("changed while it was being read");
        }
    }

    @Test
    void anInterruptedReaderDoesNotSpoilTheSourceForTheNext() {
        Read read = Read.of(folder, "a,b\n1,2\n");
        try (Source source = read.open()) {
            Scan scan = read.plan(source);
            Thread.currentThread().interrupt();
            assertThatThrownBy(() -> scan.read(scan.splits().toList().get(0), rows -> {}))
                    .isInstanceOf(MillraceException.class);
            assertThat(Thread.interrupted()).isTrue();

            List<Rows> emitted = new ArrayList<>();
            scan.read(scan.splits().toList().get(0), emitted::add);
            assertThat(emitted).hasSize(1);
        }
    }

    @Test
    void contentThatWasLoadedIsLeftOutUnderAnyNameOrOptions() {
        Read loaded = Read.of(folder, "a,b\n1,2\n\n3,4\n").run();

        Read again = new Read(save("renamed.csv", "a,b\n1,2\n\n3,4\n"))
                .with("null", "NA")
                .after(loaded)
                .run();

        assertThat(again.scan.splits().toList()).isEmpty();
        assertThat(again.scan.alreadyLoaded()).isEqualTo(2);
        assertThat(again.fingerprints).isEmpty();
        assertThat(Read.of(folder, "a,b\n1,2\n\n3,5\n").after(loaded).run().rows)
                .hasSize(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"a\r\n1\r\n2", "a\r\n1\r\n2\r", "a\r\n1\r\n2\r\n"})
    void aFileThatGrewIsReadFromWhereItEnded(String earlier) {
        Read first = Read.of(folder, "a\r\n1\r\n").run();
        Read second = Read.of(folder, earlier).run();

        Read read = Read.of(folder, "a\r\n1\r\n2\r\n3\r\n4,5\r\n")
                .after(first, second)
                .run();

        assertThat(read.column(0)).containsExactly("3");
        assertThat(read.rejects).extracting(Read.Rejected::line).containsExactly(5L);
        assertThat(read.scan.alreadyLoaded()).isEqualTo(2);
    }

    @Test
    void aFileIsKnownAndSeenToGrowWhateverEncodingItIsSaidToHave() {
        Path file = Read.save(folder.resolve("latin.csv"), "a\nx\ncafé\n".getBytes(ISO_8859_1));
        Read first = new Read(file).run();

        assertThat(new Read(file).with("encoding", "windows-1252").after(first).run().rows)
                .isEmpty();
        Read.save(file, "a\nx\ncafé\né\n".getBytes(ISO_8859_1));
        assertThat(new Read(file)
                        .with("encoding", "windows-1252")
                        .after(first)
                        .run()
                        .column(0))
                .containsExactly("é");
    }

    @Test
    void aFileThatWasLoadedInTheMiddleOfALineIsNotLoadedTwice() {
        Read loaded = Read.of(folder, "a,b\n1,2\n3,4").run();

        assertThatThrownBy(
                        () -> Read.of(folder, "a,b\n1,2\n3,45\n").after(loaded).run())
                .hasMessageContaining("line 3 was only half written");
    }
}
