package dev.millrace.file.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.millrace.file.decode.Encoding;
import dev.millrace.file.parse.Inference;
import dev.millrace.file.parse.ParsedFile;
import dev.millrace.file.parse.Projection;
import dev.millrace.file.typing.Notation;
import dev.millrace.file.typing.Reading;
import dev.millrace.file.typing.ValueOptions;
import dev.millrace.sdk.batch.Batch;
import dev.millrace.sdk.batch.ByteSink;
import dev.millrace.sdk.batch.Recipe;
import dev.millrace.sdk.parser.Layout;
import dev.millrace.sdk.parser.ParserFactory;
import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.Typing;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One file of a table, with what is known of its columns. Threads may share it. */
final class Member {
    private final SourceFile source;
    private final Workshop workshop;
    private final Consumer<String> notices;
    private final ParsedFile file;
    private final Inference inference;

    Member(SourceFile source, List<Column> target, Workshop workshop, Consumer<String> notices) {
        this.source = source;
        this.workshop = workshop;
        this.notices = notices;
        file = workshop.plan(source, target, notices);
        inference = new Inference(file, workshop.options()::conventions);
    }

    SourceFile source() {
        return source;
    }

    ParsedFile file() {
        return file;
    }

    Inference inference() {
        return inference;
    }

    boolean hasOpenColumns() {
        return file.outline().hasOpenColumns();
    }

    /**
     * The file's columns in order.
     *
     * @param typed whether types matter, or only names
     */
    Map<String, Reading> columns(boolean typed) {
        // The one row that tells day from month, or that a column is not void, may be anywhere.
        Map<String, Reading> sample = inference.readings();
        if (sample.isEmpty()
                || !voids(sample).isEmpty()
                || (typed
                        && sample.values().stream()
                                .anyMatch(reading -> reading.rivals().size() > 1))) {
            inference.surveyAll();
        }
        Map<String, Reading> columns = new LinkedHashMap<>(inference.readings());
        voids(columns).forEach(columns::remove);
        if (typed) {
            columns.forEach(this::announce);
        }

        return columns;
    }

    /** A field with neither a name nor a value is no column. A delimiter at the end of every line makes one. */
    private List<String> voids(Map<String, Reading> readings) {
        return file.outline().columns().stream()
                .filter(column -> column.typing() == Typing.INFERRED
                        && requireNonNull(readings.get(column.name())).isBlank())
                .map(Column::name)
                .toList();
    }

    private void announce(String column, Reading reading) {
        Notation notation = reading.notation();
        if (notation != null) {
            announce(column, notation);
        } else if (!reading.rivals().isEmpty()) {
            notices.accept("the values of " + column
                    + " can be read in more than one way, so they count as text. To settle it, use "
                    + reading.rivals().stream()
                            .map(rival -> "--from " + rival.setting())
                            .collect(joining(" or ")));
        }
    }

    void announce(String column, Notation notation) {
        if (!inference.conventions(column).isChosen(notation)) {
            notices.accept("read " + column + " with \"" + notation.setting()
                    + "\", the only notation that its values fit. To keep"
                    + " them as written, declare the column as text.");
        }
    }

    /** What was worked out, as options. */
    Map<String, String> detected() {
        Map<String, String> detected = detectedLayout();
        inference.readings().forEach((column, reading) -> pin(column, reading.notation(), detected));
        return detected;
    }

    private void pin(String column, @Nullable Notation notation, Map<String, String> options) {
        if (notation != null && !inference.conventions(column).isChosen(notation)) {
            String[] setting = notation.setting().split("=", 2);
            options.put(column + "." + setting[0], setting[1]);
        }
    }

    private Map<String, String> detectedLayout() {
        Map<String, String> detected = new LinkedHashMap<>();
        if (source.format() != null) {
            detected.put(SourceOptions.FORMAT.name(), source.format().toString());
        }
        if (!file.document().encoding().isUtf8()) {
            detected.put(
                    SourceOptions.ENCODING.name(),
                    file.document().encoding().charset().name());
        }
        detected.putAll(file.outline().layout().detected());
        return detected;
    }

    /** How to read some of the file's records again, just as they were read among the rest. A few records by themselves could suggest other notations, and fewer columns. */
    Recipe recipe(List<Projection.Field> fields, List<String> tableColumns) {
        Layout layout = file.outline().layout();
        Layout.Frame frame = layout.frame();
        Encoding encoding = file.document().encoding();
        Map<String, String> options =
                workshop.options().forRecipe(workshop.grammar(source).declaration());
        options.putAll(detectedLayout());
        options.put(ValueOptions.DETECT.name(), "false");
        tableColumns.forEach(column -> options.put(column + "." + SourceOptions.EXPECTED.name(), "true"));
        for (Projection.Field field : fields) {
            if (field.name() != null) {
                pin(field.name(), field.values().notation(), options);
                if (field.values().isPointInDoubt()) {
                    options.put(field.name() + ".decimal", ValueOptions.UNKNOWN);
                }
            }
        }
        if (frame != null) {
            options.putAll(frame.parameters());
        }
        if (options.containsKey(SourceOptions.FILE_COLUMN.name())) {
            options.put(SourceOptions.FILE_NAME.name(), source.name());
        }
        byte[] start = frame != null
                ? frame.opening().getBytes(UTF_8)
                : file.with(content -> content.read(0, (int) Math.min(layout.start(), Batch.MAX_RECORD_BYTES)));
        ByteSink opening = new ByteSink(0);
        opening.put(encoding.mark());
        opening.put(encoding.original(start));
        return new Recipe(
                options,
                opening.toArray(),
                encoding.original((frame == null ? "" : frame.closing()).getBytes(UTF_8)),
                file.document().nature() == ParserFactory.Nature.TEXT
                        ? encoding.charset().name()
                        : "");
    }
}
