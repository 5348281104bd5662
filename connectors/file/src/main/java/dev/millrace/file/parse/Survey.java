package dev.millrace.file.parse;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.file.typing.Conventions;
import dev.millrace.file.typing.Evidence;
import dev.millrace.file.typing.NullWords;
import dev.millrace.file.typing.Reading;
import dev.millrace.sdk.parser.Form;
import dev.millrace.sdk.parser.Input;
import dev.millrace.sdk.parser.RejectedRecord;
import dev.millrace.sdk.text.Utf8;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What some rows show of a file's columns. For one thread at a time. */
final class Survey implements Block.Sink {
    private final Function<String, Conventions> conventions;
    private final Predicate<String> guessed;
    private final long enoughRows;
    private final Map<String, Evidence> columns = new LinkedHashMap<>();
    private long rows;
    private @Nullable String firstProblem;

    /** A survey that throws {@link Input.EndOfSample} once it has seen enough rows. */
    Survey(List<String> names, Function<String, Conventions> conventions, Predicate<String> guessed, long enoughRows) {
        this.conventions = conventions;
        this.guessed = guessed;
        this.enoughRows = enoughRows;
        names.forEach(this::evidence);
    }

    private Evidence evidence(String name) {
        return columns.computeIfAbsent(name, unseen -> new Evidence(conventions.apply(name)));
    }

    @Override
    public void accept(Block block) {
        for (int field = 0; field < block.names().size(); field++) {
            String name = block.names().get(field);
            Evidence column = evidence(name);
            if (guessed.test(name)) {
                observe(block, field, new NullWords(conventions.apply(name)), column);
            }
        }
        if (firstProblem == null && !block.refusals().isEmpty()) {
            Block.Refusal first = block.refusals().values().iterator().next();
            RejectedRecord record = first.record();
            firstProblem = first.reason()
                    + (record == null
                            ? ""
                            : " (the first starts " + new String(record.data(), 0, Math.min(record.size(), 30), UTF_8)
                                    + ")");
        }
        rows += block.size();
        if (rows >= enoughRows) {
            throw new Input.EndOfSample();
        }
    }

    private static void observe(Block block, int field, NullWords nulls, Evidence column) {
        for (int row = 0; row < block.size(); row++) {
            long cell = block.cell(field, row);
            if (cell == 0 || (column.isSettled() && Block.form(cell) != Form.JSON)) {
                continue;
            }
            byte[] text = block.text(cell);
            int from = Block.from(cell);
            int to = Block.to(cell);
            boolean refused = !block.refusals().isEmpty() && block.refusals().containsKey(row);
            if (!refused
                    && !nulls.isNull(Block.form(cell), text, from, to, false)
                    && Utf8.length(text, from, to) >= 0) {
                column.observe(Block.form(cell), text, from, to);
            }
        }
    }

    long rows() {
        return rows;
    }

    /** Why the first row that was rejected was. */
    Optional<String> firstProblem() {
        return Optional.ofNullable(firstProblem);
    }

    /** Takes in a survey of later rows. */
    Survey plus(Survey later) {
        rows += later.rows;
        firstProblem = firstProblem == null ? later.firstProblem : firstProblem;
        later.columns.forEach((name, column) -> evidence(name).add(column));
        if (columns.size() > Block.MAX_COLUMNS) {
            throw Block.tooManyColumns();
        }
        return this;
    }

    Map<String, Reading> readings(boolean commaLikely) {
        Iterator<Reading> readings =
                Evidence.readings(List.copyOf(columns.values()), commaLikely).iterator();
        Map<String, Reading> byName = new LinkedHashMap<>();
        columns.keySet().forEach(name -> byName.put(name, readings.next()));
        return byName;
    }
}
