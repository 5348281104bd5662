package dev.millrace.file.format.csv;

import dev.millrace.file.typing.Conventions;
import dev.millrace.file.typing.Evidence;
import dev.millrace.file.typing.Reading;
import dev.millrace.sdk.parser.Content;
import dev.millrace.sdk.parser.Form;
import dev.millrace.sdk.parser.Input;
import dev.millrace.sdk.schema.Kind;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Tells whether a file's rows would mean the same if its header had the {@link ExactMark}. */
final class MarkCheck {
    private MarkCheck() {}

    static boolean isHarmless(Content file, CsvLayout layout) {
        List<Evidence> columns = Stream.generate(() -> new Evidence(Conventions.NONE))
                .limit(layout.width())
                .toList();
        BitSet quoted = new BitSet();
        Tokenizer tokenizer = new Tokenizer(layout.dialect(), layout.width());
        Input input = new Input(file, layout.start());
        while (input.reserve(input.remaining() + 1) || input.remaining() > 0) {
            for (; tokenizer.cut(input); input.consumeLine(tokenizer.end())) {
                if (tokenizer.isEmptyRow(input.position())) {
                    return false;
                }
                for (int field = 0; field < Math.min(layout.width(), tokenizer.fields()); field++) {
                    quoted.set(field, quoted.get(field) || tokenizer.isQuoted(field));
                    if (tokenizer.from(field) < tokenizer.to(field)
                            && !columns.get(field).isText()) {
                        columns.get(field)
                                .observe(Form.PLAIN, input.bytes(), tokenizer.from(field), tokenizer.to(field));
                    }
                }
            }
        }
        List<Reading> readings = Evidence.readings(columns, layout.dialect().delimiter() == ';');
        return IntStream.range(0, readings.size()).allMatch(field -> {
            Reading reading = readings.get(field);
            return reading.notation() == null
                    && reading.rivals().isEmpty()
                    && (reading.type().kind() == Kind.TEXT || !quoted.get(field));
        });
    }
}
