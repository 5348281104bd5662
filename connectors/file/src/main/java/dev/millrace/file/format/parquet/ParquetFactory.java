package dev.millrace.file.format.parquet;

import dev.millrace.file.decode.Expansion;
import dev.millrace.sdk.connector.Option;
import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.parser.BadInputException;
import dev.millrace.sdk.parser.Layout;
import dev.millrace.sdk.parser.Parser;
import dev.millrace.sdk.parser.ParserFactory;
import dev.millrace.sdk.parser.Planning;
import dev.millrace.sdk.schema.Column;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.Predicate;

/** Reads Parquet, a row group on each thread. */
public final class ParquetFactory implements ParserFactory<Footer> {
    private static final Option AS_TEXT = Option.of(
            "as-text",
            Option.Type.BOOLEAN,
            "As text",
            "Whether Parquet's bytes without a label, and its times in nanoseconds, are text.",
            "false");

    interface Reading<T> {
        T read() throws IOException;
    }

    @Override
    public Nature nature() {
        return Nature.INDEXED;
    }

    @Override
    public List<Option> parameters() {
        return List.of(AS_TEXT, Expansion.OPTION);
    }

    @Override
    public List<Option> columnParameters() {
        return List.of(AS_TEXT);
    }

    @Override
    public Footer plan(Planning planning) {
        Predicate<String> asText = column -> planning.columnParameters()
                .getOrDefault(column, planning.parameters())
                .flag(AS_TEXT)
                .orElseThrow();
        return guard(() -> Footer.read(planning.content(), asText, Expansion.of(planning.parameters())));
    }

    /** The library's decoders throw whatever damage happens to cause, and believe any size that they read. */
    static <T> T guard(Reading<T> reading) {
        try {
            return reading.read();
        } catch (MillraceException | CancellationException explained) {
            throw explained;
        } catch (IOException | RuntimeException damage) {
            throw new BadInputException(
                    "is damaged" + (damage.getClass() == IOException.class ? ": " + damage.getMessage() : "")
                            + ". Fetch or save it again.");
        } catch (OutOfMemoryError exhausted) {
            throw new BadInputException(
                    "is damaged, or has pages that do not fit in memory. If it is whole, allow more with JAVA_OPTS=-Xmx2g.");
        }
    }

    @Override
    public List<Column> columns(Footer footer, List<Column> target) {
        return footer.fields().stream().map(Node::column).toList();
    }

    @Override
    public Layout layout(Footer footer) {
        return new Layout(0, footer.groups().size(), "", Map.of(), Set.of(), null);
    }

    @Override
    public Parser prepare(Footer footer) {
        return prepare(footer, 0);
    }

    @Override
    public Parser prepare(Footer footer, int section) {
        return new GroupParser(footer, section);
    }
}
