package dev.millrace.app;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.testkit.scratch.ScratchDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Generates the manual's type table from real syncs, and fails if it is out of date. {@code -Dregenerate} rewrites it. */
class TypeTableTest extends CommandTest {
    private static final Path PAGE = Path.of("../docs/types.md");
    private static final Map<Engine, String> NAMES =
            new EnumMap<>(Map.of(Engine.POSTGRES, "PostgreSQL", Engine.MARIADB, "MariaDB", Engine.SQLITE, "SQLite"));
    private static final Map<Engine, String> DECLARATIONS = Map.of(
            Engine.POSTGRES, """
                    boolean; smallint; integer; bigint; real; double precision; numeric(10,2); numeric(30,10); numeric(80,40); numeric;
                    text; varchar(20); char(5); bytea; date; time; time(0); timestamp; timestamptz; uuid; json; jsonb; interval; timetz;
                    money; inet; bit(8); xml; int4range; integer[]""",
            Engine.MARIADB, """
                    tinyint(1); tinyint; tinyint unsigned; smallint; smallint unsigned; mediumint; int; int unsigned; bigint; bigint unsigned;
                    bit(1); bit(8); bit(64); year; float; double; decimal(10,2); decimal(30,10); char(5); varchar(20); text; enum('a','b');
                    set('a','b'); json; binary(16); varbinary(20); blob; date; time; datetime; datetime(6); timestamp; uuid; inet6; geometry""",
            Engine.SQLITE, """
                    BOOLEAN; SMALLINT; INT4; INTEGER; FLOAT4; REAL; NUMERIC(10,2); NUMERIC; DECIMAL TEXT(30,10); TEXT; NVARCHAR(20); BLOB; DATE;
                    TIME; DATETIME; TIMESTAMPTZ; UUID; JSON""");

    @Test
    void theManualShowsWhatEachTypeBecomesInEachDatabase() throws IOException {
        StringBuilder table = new StringBuilder("| From | Declared as | `--type` | To "
                + String.join(" | To ", NAMES.values()) + " |\n|---|---|---" + "|---".repeat(NAMES.size()) + "|\n");
        NAMES.forEach((from, name) -> {
            List<String> declared = List.of(DECLARATIONS.get(from).split(";\\s"));
            ScratchDatabase source = database(from)
                    .execute(IntStream.range(0, declared.size())
                            .mapToObj(index -> "c" + index + " " + declared.get(index))
                            .collect(joining(", ", "CREATE TABLE items (", ")")));
            List<List<String>> columns = new ArrayList<>(List.of(declared, browsed(source, 1)));
            for (Engine to : NAMES.keySet()) {
                ScratchDatabase target = database(to);
                sync(source, target).exits(0);
                columns.add(browsed(target, 2));
            }
            for (int index = 0; index < declared.size(); index++) {
                int row = index;
                table.append(columns.stream()
                        .map(column -> column.get(row))
                        .collect(joining("` | `", "| " + name + " | `", "` |\n")));
            }
        });
        String page = Files.readString(PAGE);
        String current =
                page.replaceFirst("(?m)^\\| From \\|.*\\n(\\|.*\\n)*", Matcher.quoteReplacement(table.toString()));
        if (System.getProperty("regenerate") != null) {
            Files.writeString(PAGE, current);
        }
        assertThat(PAGE).as("regenerate it with -Dregenerate").content().contains(table);
    }

    /** One column of what {@code browse} shows, without character sets and display widths. */
    private static List<String> browsed(ScratchDatabase database, int column) {
        return run("browse", database, "items")
                .exits(0)
                .out()
                .lines()
                .skip(1)
                .map(line -> line.split(" {2,}")[column]
                        .replaceFirst(" CHARACTER SET.*", "")
                        .replaceFirst("int\\((?!1\\))\\d+\\)", "int")
                        .replace("json text", "json"))
                .toList();
    }
}
