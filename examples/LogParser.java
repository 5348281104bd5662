import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.sdk.connector.Option;
import dev.millrace.sdk.parser.Form;
import dev.millrace.sdk.parser.LineParser;
import dev.millrace.sdk.parser.Output;
import dev.millrace.sdk.parser.Parser;
import dev.millrace.sdk.parser.ParserFactory;
import dev.millrace.sdk.parser.Planning;
import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.DataType;
import dev.millrace.sdk.schema.Typing;
import dev.millrace.sdk.text.Utf8;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads the access log of Apache or nginx, in the common or the combined format.
 *
 * <pre>millrace sync examples/access.log sqlite:logs.db --from parser=examples/LogParser.java</pre>
 */
public final class LogParser implements ParserFactory<String> {
    private static final Option MISSING =
            Option.of("missing", Option.Type.TEXT, "Missing", "What the log has for a missing value.", "-");

    private static final String QUOTED = "\"([^\"\\\\]*+(?:\\\\.[^\"\\\\]*+)*+)\"";
    private static final Pattern LINE = Pattern.compile(
            "(\\S+) \\S+ (\\S+) \\[([^]]+)] " + QUOTED + " (\\d{3}) (\\S+)(?: " + QUOTED + " " + QUOTED + ")?");
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("dd/MMM/uuuu:HH:mm:ss Z", Locale.ENGLISH)
            .withResolverStyle(ResolverStyle.STRICT);

    // One for each group of the pattern.
    private static final List<Column> COLUMNS = List.of(
            column("host", "text"),
            column("user", "text"),
            column("time", "timestamptz"),
            column("request", "text"),
            column("status", "int32"),
            column("bytes", "int64"),
            column("referrer", "text"),
            column("agent", "text"));

    private static Column column(String name, String type) {
        return new Column(name, DataType.parse(type).orElseThrow(), Typing.DECLARED);
    }

    @Override
    public List<Option> parameters() {
        return List.of(MISSING);
    }

    @Override
    public String plan(Planning planning) {
        return planning.parameters().text(MISSING).orElseThrow();
    }

    @Override
    public List<Column> columns(String missing, List<Column> target) {
        return COLUMNS;
    }

    /** Any line end is a record boundary, so a large log is cut into portions that are parsed side by side. */
    @Override
    public boolean isParserApportionable(String missing) {
        return true;
    }

    @Override
    public Parser prepare(String missing) {
        return new LineParser() {
            @Override
            protected String parse(byte[] text, int from, int to, Output row) {
                if (Utf8.length(text, from, to) < 0) {
                    return "the line " + Utf8.NOT_TEXT;
                }
                Matcher line = LINE.matcher(new String(text, from, to - from, UTF_8));
                if (!line.matches()) {
                    return "the line is not in the common or the combined log format";
                }
                for (int column = 0; column < COLUMNS.size(); column++) {
                    String value = line.group(column + 1);
                    if (value != null && !value.equals(missing)) {
                        // The engine reads text as the column's type, and rejects the line if it does not fit.
                        row.put(column, Form.TEXT, value);
                    }
                }
                try {
                    row.put(2, OffsetDateTime.parse(line.group(3), TIME));
                    return null;
                } catch (DateTimeParseException malformed) {
                    return "the time is not one such as 31/Jan/2026:23:59:00 +0100";
                }
            }
        };
    }
}
