package dev.millrace.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.millrace.testkit.scratch.ScratchDatabase;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.jar.JarOutputStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Users' parsers, in this process and behind the fence. */
class OwnParserTest extends CommandTest {
    private static final Path EXAMPLES = Path.of("..", "examples");
    private static final String ALL = "SELECT * FROM items ORDER BY 1";

    /** A parser of lines, with more members for its factory, and statements to run before each line. */
    private Path parser(String members, String beforeLine) {
        return file("Mine.java", """
                import dev.millrace.sdk.connector.*;
                import dev.millrace.sdk.parser.*;
                import dev.millrace.sdk.schema.*;
                import java.nio.file.*;
                import java.util.*;

                public class Mine implements ParserFactory<String> {
                    public String plan(Planning planning) { return planning.name(); }
                    public List<Column> columns(String name, List<Column> target) { return List.of(new Column("line", DataType.TEXT, Typing.DECLARED)); }
                    static void note(String name, String event) {
                        try {
                            Files.writeString(Path.of(name + ".events"), event + "\\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
                        } catch (java.io.IOException failure) { throw new RuntimeException(failure); }
                    }
                    %s
                    public Parser prepare(String name) {
                        return new Parser() {
                            Output output;
                            volatile boolean cancelled;
                            public void setup(List<Column> columns, Output output) { this.output = output; }
                            public Answer process(Input input, InputState state) {
                                int end = input.lineEnd();
                                if (end < 0) {
                                    if (state.isEnd()) { note(name, state.name()); }
                                    return state.isEnd() ? Answer.DONE : Answer.INPUT_NEEDED;
                                }
                                String line = new String(input.bytes(), input.position(), end - input.position());
                                %s
                                long offset = input.offset();
                                input.consumeLine(end);
                                output.put(0, line);
                                output.endRow(offset, input.offset());
                                return line.endsWith("000") ? Answer.OUTPUT_NEEDED : Answer.KEEP_GOING;
                            }
                            public RejectedRecord rejectedRecord() { return new RejectedRecord(new byte[1], 1, "no", ""); }
                            public void cancel() { cancelled = true; }
                            public void destroy(List<Column> columns) { note(name, "destroy " + columns.get(0).name()); }
                        };
                    }
                }
                """.formatted(members, beforeLine));
    }

    /** A parser that hands each line over as a batch, with statements to run on those {@code rows} first. */
    private Path parserOfBatches(String beforeAdding) {
        return parser("", """
                var rows = dev.millrace.sdk.batch.Batch.of(List.of(DataType.TEXT));
                rows.column(0).addBytes(input.bytes(), input.position(), end);
                rows.endRow(0);
                %s
                output.add(rows);
                input.consumeLine(end);
                if (true) return Answer.KEEP_GOING;""".formatted(beforeAdding));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void theAccessLogExampleLoadsAndItsRejectsCanBeReplayed(boolean fenced) throws IOException {
        ScratchDatabase target = ScratchDatabase.postgres();
        String log = Files.readString(EXAMPLES.resolve("access.log"));
        Path items = Files.writeString(
                folder.resolve("items.log"),
                log + "garbage\n" + log.lines().findFirst().orElseThrow().replace("5120", "n/a") + "\n");

        sync(items, target, "--from", "parser=" + EXAMPLES.resolve("LogParser.java"), "--from", "fenced=" + fenced)
                .counts(5, 3, 0, 0, 2)
                .says("line 4 of", "log format", "line 5 of", "column bytes");
        assertThat(target.rows(
                        "SELECT \"user\", time AT TIME ZONE 'UTC', status, bytes, agent FROM items ORDER BY time"))
                .containsExactly(
                        "<null>|2026-01-31 08:15:02|200|5120|curl/8.5.0",
                        "admin|2026-01-31 08:15:40|201|<null>|Mozilla/5.0",
                        "<null>|2026-01-31 08:16:11|404|153|<null>");
        run("rejects", "replay", target, "--json", "--from", "missing=n/a").counts(2, 1, 0, 0, 1);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void theBinaryExampleIsChunkedEvenWhenCompressedAndRefusesAFileThatIsCutShort(boolean fenced) throws IOException {
        byte[] sample = Files.readAllBytes(EXAMPLES.resolve("readings.bin"));
        Path items = folder.resolve("items.bin.gz");
        try (OutputStream out = new BufferedOutputStream(new GZIPOutputStream(Files.newOutputStream(items)))) {
            out.write(sample, 0, 4);
            for (int copy = 0; copy < 70_000; copy++) {
                out.write(sample, 4, sample.length - 4);
            }
            out.write(new byte[] {0, 1, '\n'});
        }
        ScratchDatabase target = database(Engine.SQLITE);
        String parser = "parser=" + EXAMPLES.resolve("ReadingsParser.java");

        sync(items, target, "--from", parser, "--from", "fenced=" + fenced).counts(210_001, 210_000, 0, 0, 1);
        assertThat(target.rows("SELECT sensor, value, count(*) FROM items GROUP BY 1, 2 ORDER BY 1"))
                .containsExactly("café|0.1|70000", "greenhouse|21.5|70000", "yard|-3.25|70000");
        run("rejects", "export", target, "--out", folder.resolve("bad.bin")).exits(0);
        assertThat(folder.resolve("bad.bin")).hasBinaryContent(new byte[] {'R', 'D', 'G', '1', 0, 1, '\n'});
        sync(
                        Files.write(folder.resolve("cut.bin"), Arrays.copyOf(sample, sample.length - 1)),
                        target,
                        "--from",
                        parser,
                        "--from",
                        "fenced=" + fenced)
                .exits(1)
                .says("at byte 54", "cut short");
    }

    @ParameterizedTest
    @CsvSource({
        "false,false,false,END_OF_FILE",
        "true,false,false,END_OF_FILE END_OF_PORTION",
        "false,true,false,END_OF_CHUNK END_OF_FILE",
        "false,true,true,END_OF_CHUNK END_OF_FILE END_OF_PORTION"
    })
    void portionsAndChunksAloneAndTogetherGiveEveryRecordOnceInOrder(
            boolean apportionedParser, boolean chunked, boolean apportionedChunker, String ends) throws IOException {
        Path parser = parser("""
                public boolean isParserApportionable(String name) { return %s; }
                public boolean isChunkerApportionable(String name) { return %s; }
                public Optional<Chunker> prepareChunker(String name) {
                    return !%s ? Optional.empty() : Optional.of((input, state) -> {
                        for (int end; (end = input.lineEnd()) >= 0; ) { input.consumeLine(end); }
                        return Answer.INPUT_NEEDED;
                    });
                }""".formatted(apportionedParser, apportionedChunker, chunked), "");
        Path items = file("items.csv", "first", 110_000, id -> "x".repeat(300 + id % 50) + id);
        Path copy = folder.resolve("copy.csv");

        sync(items, copy, "--from", "parser=" + parser).counts(110_001, 110_001, 0, 0, 0);
        assertThat(Files.readString(copy).equals("line\n" + Files.readString(items)))
                .isTrue();
        assertThat(Files.readAllLines(Path.of(items + ".events")).stream()
                        .filter(event -> event.startsWith("END"))
                        .distinct()
                        .sorted())
                .containsExactly(ends.split(" "));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "true|System.exit(7);|exited or crashed, with status 7",
                "true|Runtime.getRuntime().halt(9);|with status 9",
                "true|while (!line.isEmpty()) {}|endless loop",
                "true|for (List<long[]> all = new ArrayList<>(); all != null; ) { all.add(new long[9999]); }|ran out of its 32 MB",
                "true|Integer.parseInt(line);|NumberFormatException: For input string: \"boom\" at Mine.java:",
                "false|Integer.parseInt(line);|at Mine.java:",
                "true|return Answer.KEEP_GOING;|line 2 of",
                "false|return Answer.OUTPUT_NEEDED;|no progress",
                "false|return Answer.REJECT;|no progress",
                "false|return Answer.DONE;|the parser stopped there",
                "false|throw new BadInputException(input.offset(), \"is no good.\");|items.txt is no good."
            })
    void aParserThatGoesWrongFailsItsFlowWithAClearMessageAndNothingElse(boolean fenced, String fault, String message) {
        ScratchDatabase target = database(Engine.SQLITE);
        Path parser = parser("", "System.out.print(\"\"); if (line.equals(\"boom\")) { " + fault + " }");

        sync(
                        file("items.txt", "1", "boom"),
                        target,
                        "--from",
                        "parser=" + parser,
                        "--from",
                        "fenced=" + fenced,
                        "--from",
                        "parser-memory=32",
                        "--from",
                        "parser-timeout=3")
                .exits(1)
                .says(message);
        assertThat(target.tables()).isEmpty();
        assertThat(ProcessHandle.current().children())
                .noneMatch(child -> child.info().command().orElse("").endsWith("/java"));
        if (!message.matches(".*(status|endless).*")) {
            assertThat(folder.resolve("items.txt.events")).hasContent("destroy line");
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anInterruptCancelsAParserFromAnotherThreadAndDestroysIt(boolean fenced) throws Exception {
        Path parser = parser(
                "", "note(name, \"waiting\"); while (!cancelled) { Thread.onSpinWait(); } note(name, \"cancelled\");");
        Path events = folder.resolve("items.txt.events");
        try (Child child = Child.start(
                folder,
                "sync",
                file("items.txt", "1"),
                database(Engine.SQLITE),
                "--from",
                "parser=" + parser,
                "--from",
                "fenced=" + fenced)) {
            await().atMost(Duration.ofMinutes(1)).until(() -> Files.exists(events));
            child.signal("TERM");
            child.finish().says("Interrupted");
        }
        assertThat(events).hasContent("waiting\ncancelled\ndestroy line");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aFactoryInAJarReadsItsParametersAndDerivesItsColumnsFromTheTarget(boolean fenced) throws IOException {
        Path source = file("Sized.java", """
                package acme;
                import dev.millrace.sdk.connector.*;
                import dev.millrace.sdk.parser.*;
                import dev.millrace.sdk.schema.*;
                import java.util.*;

                public class Sized implements ParserFactory<Sized.Context> {
                    static final Option GAP = Option.of("gap", Option.Type.INTEGER, "Gap", "Between fields.", "0");
                    static final Option UPPER = Option.of("upper", Option.Type.BOOLEAN, "Upper", "In capitals.", "false");
                    record Context(int gap, Set<String> upper) implements java.io.Serializable {}
                    public List<Option> parameters() { return List.of(GAP); }
                    public List<Option> columnParameters() { return List.of(UPPER); }
                    public Context plan(Planning planning) { return new Context(planning.parameters().integer(GAP).get(), Set.copyOf(planning.columnParameters().keySet())); }
                    public Parser prepare(Context context) {
                        return new ContinuousParser() {
                            protected void run() {
                                while (reserve(1)) {
                                    for (Column column : columns()) {
                                        reserve(column.type().size());
                                        String text = new String(input().bytes(), input().position(), column.type().size());
                                        output().put(output().column(column.name()), context.upper().contains(column.name()) ? text.toUpperCase(Locale.ROOT) : text);
                                        seek(column.type().size() + context.gap());
                                    }
                                    output().endRow(0);
                                }
                            }
                        };
                    }
                }""");
        assertThat(ToolProvider.getSystemJavaCompiler()
                        .run(null, null, null, "-proc:none", "-d", folder.toString(), source.toString()))
                .isZero();
        Path jar = folder.resolve("sized.jar");
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar));
                Stream<Path> classes = Files.list(folder.resolve("acme"))) {
            for (Path type : classes.toList()) {
                out.putNextEntry(new ZipEntry("acme/" + type.getFileName()));
                Files.copy(type, out);
            }
        }
        ScratchDatabase target = ScratchDatabase.postgres().execute("CREATE TABLE items (a varchar(2), b varchar(3))");
        Path items = file("items.txt", "ab cde", "fg hij");

        sync(
                        items,
                        target,
                        "--from",
                        "parser=" + jar,
                        "--from",
                        "fenced=" + fenced,
                        "--from",
                        "gap=1",
                        "--from",
                        "b.upper=true")
                .counts(2, 2, 0, 0, 0);
        assertThat(target.rows(ALL)).containsExactly("ab|CDE", "fg|HIJ");
        sync(items, target, "--from", "parser=" + jar + "#acme.Sized", "--from", "gap=x")
                .exits(2)
                .says("gap", "whole number");
        sync(items, target, "--from", "parser=" + jar, "--from", "gab=1")
                .exits(2)
                .says("Did you mean gap?");
        sync(items, database(Engine.SQLITE), "--from", "parser=" + jar).exits(1).says("no progress");
    }

    @Test
    void aParserMayAddAColumnAsItTurnsUp() {
        ScratchDatabase target = database(Engine.SQLITE);

        sync(
                        file("items.txt", "a", "b"),
                        target,
                        "--from",
                        "parser=" + parser("", "output.put(output.column(line), 7);"))
                .counts(2, 2, 0, 0, 0);
        assertThat(target.rows(ALL)).containsExactly("a|7|<null>", "b|<null>|7");
    }

    @Test
    void aFileThatGrewIsNotAppendedWholeAgainByAParserOfBatches() {
        ScratchDatabase target = database(Engine.SQLITE);
        String parser = "parser=" + parserOfBatches("");
        sync(file("items.txt", "a"), target, "--mode", "append", "--from", parser, "--from", "fenced=false")
                .counts(1, 1, 0, 0, 0);

        sync(file("items.txt", "a", "b"), target, "--mode", "append", "--from", parser, "--from", "fenced=false")
                .exits(1)
                .says("does not say where records are");
        assertThat(target.rows(ALL)).containsExactly("a");
    }

    @Test
    void aRowThatAParserRejectsInItsBatchIsNotLoaded() {
        ScratchDatabase target = database(Engine.SQLITE);
        Path parser = parserOfBatches("if (line.equals(\"b\")) rows.reject(0, \"no good\", null);");

        sync(file("items.txt", "a", "b"), target, "--from", "parser=" + parser, "--from", "fenced=false")
                .counts(2, 1, 0, 0, 1)
                .says("no good");
        assertThat(target.rows(ALL)).containsExactly("a");
    }

    @Test
    void aSourceFileThatDoesNotCompileIsExplainedByLine() {
        sync(file("items.txt", "1"), database(Engine.SQLITE), "--from", "parser=" + parser("", "missing();"))
                .exits(2)
                .says("does not compile", ".java:28:", "missing()");
        sync(
                        file("items.txt", "1"),
                        database(Engine.SQLITE),
                        "--from",
                        "parser=" + file("Plain.java", "class Plain {}"))
                .exits(2)
                .says("implements ParserFactory");
    }
}
