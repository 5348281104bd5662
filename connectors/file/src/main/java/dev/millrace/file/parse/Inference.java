package dev.millrace.file.parse;

import dev.millrace.file.typing.Conventions;
import dev.millrace.file.typing.Reading;
import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.parser.BadInputException;
import dev.millrace.sdk.parser.Input;
import dev.millrace.sdk.parser.InputState;
import dev.millrace.sdk.parser.Layout;
import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.DataType;
import dev.millrace.sdk.schema.Kind;
import dev.millrace.sdk.schema.Typing;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds a file's columns and their types, from a sample or from every record. Threads may share it. */
public final class Inference {
    private static final int HEAD_BYTES = 256 << 10;
    private static final int SECTION_ROWS = 2000;
    private static final int PROBES = 16;
    private static final int PROBE_BYTES = 8 << 10;
    private static final int PROBE_BYTES_PER_COLUMN = 128;

    private final ParsedFile file;
    private final Outline outline;
    private final Function<String, Conventions> conventions;
    private final Map<String, Column> declared = new HashMap<>();
    private @Nullable Map<String, Reading> readings;
    private boolean complete;
    private Optional<String> emptiness = Optional.empty();

    public Inference(ParsedFile file, Function<String, Conventions> chosen) {
        this.file = file;
        outline = file.outline();
        conventions = outline.has(Layout.Trait.STANDARD_NOTATION) ? chosen.andThen(Conventions::asStandard) : chosen;
        outline.columns().stream()
                .filter(column -> column.typing() == Typing.DECLARED)
                .forEach(column -> declared.put(column.name(), column));
    }

    public Conventions conventions(String column) {
        return conventions.apply(column);
    }

    /** Each column in order, as far as is known. */
    public synchronized Map<String, Reading> readings() {
        if (readings == null) {
            readings = conclude(guessesNothing() ? survey(0) : sample());
        }
        return readings;
    }

    /** Whether the readings go by only some of the records. */
    public synchronized boolean isSampled() {
        return !complete && !guessesNothing();
    }

    private boolean guessesNothing() {
        return declared.size() == outline.columns().size() && !outline.hasOpenColumns();
    }

    /** Has {@link #readings} go by every record from now on. */
    public synchronized void surveyAll() {
        readings();
        if (!complete) {
            Survey all = survey(Long.MAX_VALUE);
            int wave = Runtime.getRuntime().availableProcessors();
            // In waves that follow the cutter closely, so that a stream is decoded once.
            for (int first = 0; file.piece(first) != null; first += wave) {
                List<Piece> pieces = IntStream.range(first, first + wave)
                        .mapToObj(file::piece)
                        .filter(Objects::nonNull)
                        .toList();
                List<Survey> surveys =
                        pieces.parallelStream().map(this::surveyWhole).toList();
                file.with(content -> surveys.stream().reduce(all, Survey::plus));
            }
            readings = conclude(all);
            complete = true;
        }
    }

    /** For a file without columns: what is wrong with its records, or empty if it has none. */
    public synchronized Optional<String> whyNoColumns() {
        return emptiness;
    }

    private Survey surveyWhole(Piece piece) {
        Survey survey = survey(Long.MAX_VALUE);
        file.parse(piece, survey);
        return survey;
    }

    private Map<String, Reading> conclude(Survey survey) {
        emptiness = survey.rows() == 0
                ? Optional.empty()
                : survey.firstProblem().or(() -> Optional.of("they have no fields"));
        Map<String, Reading> found = survey.readings(outline.has(Layout.Trait.DECIMAL_COMMA_LIKELY));
        declared.forEach((name, column) -> found.put(
                name,
                Reading.of(column.type().kind() == Kind.NATIVE ? DataType.TEXT : column.type(), Typing.DECLARED)));
        return found;
    }

    private Survey survey(long enoughRows) {
        return new Survey(outline.names(), conventions, name -> !declared.containsKey(name), enoughRows);
    }

    /** Looks at the start and, where that is cheap, at the end and places between. */
    private Survey sample() {
        long start = outline.layout().start();
        if (file.document().isIndexed()) {
            Survey survey = survey(SECTION_ROWS);
            complete = outline.layout().sections() == 0
                    || (observe(Piece.last(0), survey) && outline.layout().sections() == 1);
            return survey;
        }
        long span = file.document().data().seekableSize().orElse(start) - start;
        boolean probes = span > HEAD_BYTES
                && (outline.has(Layout.Trait.ALIGNS_ROUGHLY)
                        || outline.parserApportionable()
                        || outline.chunkerApportionable());
        long length = Math.min(
                HEAD_BYTES,
                Math.max(PROBE_BYTES, PROBE_BYTES_PER_COLUMN * outline.columns().size()));
        Survey survey = survey(Long.MAX_VALUE);
        for (long head = probes ? 2 * length : HEAD_BYTES + 1; survey.rows() == 0 && !complete; head *= 4) {
            complete = observe(new Piece(start, start + head, InputState.MORE), survey);
        }
        for (int probe = 1; probes && !complete && probe <= PROBES; probe++) {
            probe(start + (span - length) * probe / PROBES, length, survey);
        }
        return survey;
    }

    private void probe(long offset, long length, Survey survey) {
        try {
            long from = file.align(offset, offset + length);
            if (from != Input.TO_THE_END) {
                observe(new Piece(from, offset + length + 1, InputState.MORE), survey);
            }
        } catch (MillraceException flaw) {
            if (!(flaw.getCause() instanceof BadInputException)) {
                throw flaw;
            }
            // The place may have been a wrong guess. If it was not, the load will say so.
        }
    }

    /** Returns whether the parser got to the end. */
    private boolean observe(Piece piece, Survey survey) {
        try {
            file.parse(piece, survey);
            return true;
        } catch (Input.EndOfSample enough) {
            return false;
        }
    }
}
