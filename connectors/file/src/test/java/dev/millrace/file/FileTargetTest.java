package dev.millrace.file;

import static dev.millrace.file.Read.row;
import static dev.millrace.file.Write.texts;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.millrace.file.disk.DiskException;
import dev.millrace.file.disk.Locations;
import dev.millrace.file.disk.Stamp;
import dev.millrace.sdk.batch.Batch;
import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.error.TransientException;
import dev.millrace.sdk.error.UsageException;
import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.DataType;
import dev.millrace.sdk.schema.Kind;
import dev.millrace.sdk.schema.Table;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.schema.Typing;
import dev.millrace.sdk.source.Source;
import dev.millrace.sdk.state.FencedException;
import dev.millrace.sdk.state.Mode;
import dev.millrace.sdk.target.ExistingTable;
import dev.millrace.sdk.target.Outcome;
import dev.millrace.sdk.target.Publication;
import dev.millrace.sdk.target.Refusal;
import dev.millrace.sdk.target.Target;
import dev.millrace.sdk.target.Writer;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FileTargetTest {
    private static final Table TABLE = texts("id", "name");

    @TempDir
    Path folder;

    private final MemoryState state = new MemoryState();
    private Path file;

    @BeforeEach
    void nameTheFile() {
        file = folder.resolve("out.csv");
    }

    private Write mirror() {
        return new Write(file, state, TABLE, Mode.MIRROR);
    }

    private Write append() {
        return new Write(file, state, TABLE, Mode.APPEND);
    }

    private Optional<ExistingTable> inspect() {
        return Write.open(file.toString(), state, Map.of()).inspect(TableName.of("out"));
    }

    private List<Path> stagingFiles() {
        return Locations.list(folder, "*.tmp*");
    }

    @Test
    void rowsAppearOnlyAtTheCommitAndWithQuotesOnlyWhereNeeded() {
        Write write =
                mirror().add("1", "a \"b\",\nc").add("2", "").add("3", null).add("4", " d ");
        try (Publication publication = write.stage()) {
            assertThat(file).doesNotExist();
            Outcome outcome = write.commit(publication);

            assertThat(outcome.written()).isEqualTo(4);
            assertThat(inspect().orElseThrow().identity()).isEqualTo(outcome.identity());
        }
        assertThat(file).usingCharset(UTF_8).content().isEqualTo("id,name\n1,\"a \"\"b\"\",\nc\"\n2,\"\"\n3,\n4, d \n");
        assertThat(stagingFiles()).isEmpty();
    }

    @Test
    void openingAndInspectingCreateNothing() {
        Target target = Write.open(folder + "/new/", state, Map.of());

        assertThat(target.onlyTable()).isEmpty();
        assertThat(target.inspect(TABLE.name())).isEmpty();
        assertThat(state.stateFile).endsWithRaw(Path.of("new", "_millrace_state.db"));
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void inspectGivesTheHeadersColumnsWithNoTypes() throws IOException {
        Files.writeString(file, "id;name\n");

        ExistingTable existing = inspect().orElseThrow();

        assertThat(existing.empty()).isTrue();
        assertThat(existing.table().columns())
                .extracting(Column::name, Column::typing)
                .containsExactly(tuple("id", Typing.UNKNOWN), tuple("name", Typing.UNKNOWN));
    }

    @ParameterizedTest
    @ValueSource(strings = {"out.xml", "out.parquet.gz", "out", "shop.db", "*.csv"})
    void aPathThatIsNeitherAWritableFormatNorAFolderIsRefused(String name) {
        assertThatThrownBy(() -> Write.open(folder + "/" + name, state, Map.of()))
                .isInstanceOf(UsageException.class)
                .hasMessageContaining(name.replace("out.parquet", ""));
    }

    @Test
    void hostileTableNamesStayInsideTheFolderAndComeBackAsTheyWere() {
        List<String> names =
                List.of("../x", "/etc/x", "a\\b", "nul\0", ".hidden", "..", "_millrace_state", "50%25", "a+b c.d", "é");
        for (String name : names) {
            new Write(
                            folder + "/out/",
                            state,
                            "flow",
                            new Table(TableName.of(name), TABLE.columns()),
                            Mode.MIRROR,
                            Map.of())
                    .publish();
        }

        assertThat(Locations.list(folder, "*")).containsExactly(folder.resolve("out"));
        try (Source source = new Read(folder.resolve("out")).open()) {
            assertThat(source.tables())
                    .extracting(entry -> entry.name().name())
                    .containsExactlyInAnyOrderElementsOf(names);
        }
    }

    @Test
    void aMirrorOfTheSameRowsLeavesTheFileUntouched() {
        Outcome first = mirror().add("1", "a").publish();
        Stamp stamp = Stamp.require(file);

        Outcome second = mirror().add("1", "a").publish();

        assertThat(second).isEqualTo(new Outcome(0, 0, 1, false, List.of(), first.identity(), Set.of()));
        assertThat(Stamp.require(file)).isEqualTo(stamp);
        assertThat(stagingFiles()).isEmpty();
    }

    @Test
    void aMirrorReplacesAnyHeaderKeepsThePermissionsAndCountsTheShrinkage() throws IOException {
        Files.writeString(file, "other\n1\n\"2\n\"\n3\n");
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r-----"));

        Outcome outcome = mirror().add("1", "a").publish();

        assertThat(List.of(outcome.written(), outcome.deleted(), outcome.rowsBefore()))
                .containsExactly(1L, 2L, 3L);
        assertThat(file).hasContent("id,name\n1,a\n");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                .isEqualTo("rw-r-----");
    }

    @Test
    void aLinkedFileIsReplacedWhereItReallyIs() throws IOException {
        Path real = Files.writeString(folder.resolve("real.csv"), "\0binary");
        Files.createSymbolicLink(file, real);

        mirror().add("1", "a").publish();

        assertThat(file).isSymbolicLink();
        assertThat(real).hasContent("id,name\n1,a\n");
    }

    @Test
    void anAppendFollowsTheFilesColumnsDelimiterAndLineEnd() throws IOException {
        Files.writeString(file, "\uFEFFname;extra;id\r\na;x;1");

        append().add("2", "b;c").publish();

        assertThat(Files.readString(file)).isEqualTo("\uFEFFname;extra;id\r\na;x;1\r\n\"b;c\";;2\r\n");
    }

    @Test
    void anAppendOfNothingLeavesTheFileUntouchedButGivesAZeroByteFileItsHeader() throws IOException {
        Files.createFile(file);
        append().publish();
        Stamp stamp = Stamp.require(file);

        append().publish();

        assertThat(file).hasContent("id,name\n");
        assertThat(Stamp.require(file)).isEqualTo(stamp);
    }

    @Test
    void anAppendThatWouldDamageTheFileIsRefused() throws IOException {
        Files.writeString(file, "id,other\n1,a\n");
        assertThatThrownBy(this::append).hasMessageContaining("it has no column name");
        Files.writeString(file, "id,name\n1,\"a");
        assertThatThrownBy(this::append).hasMessageContaining("unclosed quote");
        Files.writeString(file, "id,name\n1,café\n", ISO_8859_1);
        assertThatThrownBy(this::append).hasMessageContaining("not in UTF-8");
        Files.writeString(file, "id,name\n", Charset.forName("UTF-16"));
        assertThatThrownBy(this::append).hasMessageContaining("not in UTF-8");
        assertThat(stagingFiles()).isEmpty();
    }

    @Test
    void twoFlowsThatAppendAtOnceCannotOverwriteEachOther() {
        append().add("1", "a").publish();
        Write slow = append().add("2", "b");
        try (Publication publication = slow.stage()) {
            new Write(file.toString(), state, "other", TABLE, Mode.APPEND, Map.of())
                    .add("3", "c")
                    .publish();

            assertThatThrownBy(() -> slow.commit(publication)).isInstanceOf(TransientException.class);
        }
        assertThat(file).hasContent("id,name\n1,a\n3,c\n");
        assertThat(stagingFiles()).isEmpty();
    }

    @Test
    void anOlderRunOfTheFlowIsFencedAndItsStagingIsRemoved() {
        Write older = mirror().add("1", "old");
        Write newer = mirror().add("1", "new");

        assertThat(stagingFiles()).hasSize(1);
        assertThatThrownBy(older::publish).isInstanceOf(FencedException.class);
        newer.publish();
        assertThat(file).hasContent("id,name\n1,new\n");
    }

    @Test
    void aCrashBetweenCommitAndRenameIsFinishedByTheNextRun() {
        append().add("1", "a").publish();
        state.afterCommit = () -> {
            throw new MillraceException("crash");
        };
        assertThatThrownBy(() -> append().add("2", "b").publish()).hasMessage("crash");
        assertThat(file).hasContent("id,name\n1,a\n");
        state.afterCommit = () -> {};

        append().add("3", "c").publish();

        assertThat(file).hasContent("id,name\n1,a\n2,b\n3,c\n");
    }

    @Test
    void aCommitThatNeverHappenedPublishesNothingAndIsClearedAway() {
        state.beforeCommit = () -> {
            throw new TransientException("lost");
        };
        assertThatThrownBy(() -> append().add("1", "a").publish()).hasMessage("lost");
        assertThat(inspect()).isEmpty();
        state.beforeCommit = () -> {};

        append().add("1", "a").publish();

        assertThat(file).hasContent("id,name\n1,a\n");
        assertThat(stagingFiles()).isEmpty();
    }

    @Test
    void rowsThatAWriterDidNotCommitAreDiscarded() {
        Write write = mirror().add("1", "a");
        try (Writer writer = write.load.writer()) {
            Batch batch = write.batch(row("2", "b"));
            assertThat(writer.write(write.load.encode(batch), batch)).isEmpty();
        }

        write.add("3", "c").publish();

        assertThat(file).hasContent("id,name\n1,a\n3,c\n");
    }

    @Test
    void aFailureOfTheDiskIsOneMessageThatNamesTheFileAndTheCause() throws IOException {
        Files.createFile(folder.resolve("plain"));

        assertThatThrownBy(() -> new Write(folder.resolve("plain/out.csv"), state, TABLE, Mode.MIRROR))
                .isInstanceOf(MillraceException.class)
                .hasMessageContainingAll("plain/out.csv", "Not a directory");
        assertThat(new DiskException("write", file, new IOException("No space left on device")))
                .hasMessageContaining("the disk is full");
        assertThat(new DiskException("write", file, new AccessDeniedException("x")))
                .hasMessageContaining("permission denied");
    }

    @Test
    void aRowOfNullsSurvivesInANewFileAndInAnAppend() {
        mirror().add(null, null).publish();
        assertThat(file).hasContent("\"id\",name\n,\n");

        mirror().add("1", "a").publish();
        append().add(null, null).publish();
        assertThat(new Read(file).run().rows).containsExactly(row("1", "a"), row(null, null));
    }

    @ParameterizedTest
    @ValueSource(strings = {"1,5|2,25", "13/04/2026|01/01/2026", "|7"})
    void textThatLooksLikeSomethingElseComesBackAsThatText(String values) {
        Write write = mirror();
        Stream.of(values.split("\\|")).forEach(value -> write.add("1", value));
        write.publish();

        assertThat(new Read(file).run().column(1)).containsExactly(values.split("\\|"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"comma", "tab", ".", "-"})
    void typedValuesComeBackWithTheirTypesUnderAnyDelimiter(String delimiter) {
        List<Column> columns = Stream.of(
                        "boolean", "int64", "decimal(15,2)", "date", "time", "timestamp", "timestamptz", "uuid")
                .map(type -> new Column(type, DataType.parse(type).orElseThrow(), Typing.INFERRED))
                .toList();
        List<String> values = row(
                "true",
                "-1",
                "1.50",
                "0001-01-01",
                "10:00:00.5",
                "2023-03-12 02:30:00",
                "2026-01-31 10:00:00+00:00",
                "123e4567-e89b-12d3-a456-426614174000");
        new Write(
                        file.toString(),
                        state,
                        "flow",
                        new Table(TABLE.name(), columns),
                        Mode.MIRROR,
                        Map.of("delimiter", delimiter))
                .addAll(List.of(values))
                .publish();

        Read read = new Read(file).with("delimiter", delimiter).run();

        assertThat(read.table.columns()).isEqualTo(columns);
        assertThat(read.rows).containsExactly(values);
    }

    @Test
    void forASpreadsheetFormulaLikeTextIsGuardedAndOtherwiseItIsExact() throws IOException {
        List<List<String>> rows = List.of(row("=1+1", "-5"), row(" @x;=y", null), row("-5", "7"));
        Table table = new Table(
                TABLE.name(),
                List.of(
                        new Column("+name", DataType.TEXT, Typing.DECLARED),
                        new Column("n", DataType.of(Kind.INT64), Typing.DECLARED)));

        new Write(file.toString(), state, "flow", table, Mode.MIRROR, Map.of("spreadsheet", "true"))
                .addAll(rows)
                .publish();
        assertThat(Files.readString(file)).isEqualTo("\uFEFF'+name,n\r\n'=1+1,-5\r\n\"' @x;=y\",\r\n'-5,7\r\n");
        new Write(file, state, table, Mode.MIRROR).addAll(rows).publish();
        assertThat(new Read(file).run().rows).isEqualTo(rows);
    }

    @Test
    void anAppendNeverChangesWhatTheOldRowsMean() throws IOException {
        Files.writeString(file, "id;name\n1,5;a\n;\n");
        append().add("2", "TRUE").publish();

        assertThat(new Read(file).run().rows).containsExactly(row("1.5", "a"), row("2", "TRUE"));
    }

    @Test
    void aWordForNullKeepsNullItsOwnTextAndTheEmptyStringApart() {
        new Write(file.toString(), state, "flow", TABLE, Mode.MIRROR, Map.of("null", "NA"))
                .add("1", null)
                .add("2", "NA")
                .add("3", "")
                .publish();

        assertThat(new Read(file).with("null", "NA").run().column(1)).containsExactly(null, "NA", "");
    }

    @ParameterizedTest
    @ValueSource(strings = {"out.csv.gz", "out.tsv.zst", "out.jsonl", "out.jsonl.gz"})
    void rowsCanBeAppendedToLinesHoweverTheyAreCompressed(String name) {
        file = folder.resolve(name);
        append().add("a", "x").publish();
        append().add(null, null).add("b", "y").publish();

        assertThat(new Read(file).run().rows).containsExactly(row("a", "x"), row(null, null), row("b", "y"));
    }

    @ParameterizedTest
    @CsvSource({"out.parquet,date,infinity", "out.parquet,'decimal(5,2)',NaN", "out.jsonl,json,{", "out.xlsx,text,long"
    })
    void aValueThatAFormatCannotHoldIsRefusedAndTheRestIsWritten(String name, String type, String value) {
        Write write = new Write(folder.resolve(name), state, Write.typed(type), Mode.MIRROR);
        try (Writer writer = write.load.writer()) {
            Batch batch = write.batch(row(value.equals("long") ? "x".repeat(40_000) : value));
            assertThat(writer.write(write.load.encode(batch), batch))
                    .singleElement()
                    .extracting(Refusal::reason)
                    .asString()
                    .contains("column c0");
            writer.commit(List.of());
        }
        write.addAll(List.of(row(new String[1]))).publish();

        assertThat(new Read(folder.resolve(name)).run().rows).hasSize(1);
    }
}
