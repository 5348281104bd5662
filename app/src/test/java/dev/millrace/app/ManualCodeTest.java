package dev.millrace.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.testkit.scratch.ScratchDatabase;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Compiles the Java in the manual, and checks its configurations and models. */
class ManualCodeTest extends CommandTest {
    private static final Path DOCS = Path.of("../docs");
    private static final String IMPORTS = Stream.of(
                    "java.time",
                    "java.util",
                    "dev.millrace.agent",
                    "dev.millrace.engine.flow",
                    "dev.millrace.sdk.connector",
                    "dev.millrace.testkit")
            .map(name -> "import " + name + ".*;")
            .collect(joining());

    /** What an excerpt that starts so stands in. */
    private static final Map<String, String> SURROUNDINGS = Map.of(
            "import ", "%s",
            "class ", IMPORTS + "%s",
            "Task ", IMPORTS + """
        class Program { void run(AgentListener listener) { %s } }
        class Billing extends dev.millrace.sdk.message.Subscriber { public boolean processMessage(dev.millrace.sdk.message.Message message) { return true; } }""",
            "private static ", IMPORTS + """
        abstract class Acme implements Connector { %s abstract AcmeClient connect(Endpoint endpoint, Options options); }
        interface AcmeClient extends AutoCloseable { String depth(String queue); void close(); }""");

    @ParameterizedTest
    @MethodSource("excerpts")
    void anExcerptCompilesOrListsMethodsOfAHarvesterThatWorks(String code) throws IOException {
        if (code.lines().allMatch(line -> line.startsWith("public "))) {
            assertThat(Files.readString(Path.of("../examples/harvest/Tickets.java"))
                            .replace("Tickets", "Animals"))
                    .containsIgnoringWhitespaces(code.lines()
                            .map(line -> line.replaceFirst("//.*", ""))
                            .toArray(String[]::new));
            return;
        }
        String source = SURROUNDINGS.entrySet().stream()
                .filter(each -> code.startsWith(each.getKey()))
                .findFirst()
                .orElseThrow()
                .getValue()
                .formatted(code);
        String name = Pattern.compile("class (\\w+)")
                .matcher(source)
                .results()
                .findFirst()
                .orElseThrow()
                .group(1);
        ByteArrayOutputStream complaints = new ByteArrayOutputStream();
        int status = ToolProvider.getSystemJavaCompiler()
                .run(
                        null,
                        complaints,
                        complaints,
                        "-proc:none",
                        "-cp",
                        System.getProperty("java.class.path"),
                        file(name + ".java", source).toString());
        assertThat(status).as(complaints.toString(UTF_8)).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"yaml", "xml"})
    void theAgentsFileHasNoMistakes(String language) throws Exception {
        file("Billing.java", blocks("java", DOCS.resolve("handlers.md")).get(0));
        Path config = file(
                "millrace." + language,
                blocks(language, DOCS.resolve("agent.md")).get(0));
        List<String> environment = List.of("env", "SHOP_PASSWORD=secret", "MILLRACE_KEY=" + MessageTest.KEY);

        Child.start(folder, environment, List.of(), "run", config, "--check")
                .finish()
                .exits(0)
                .says("no mistakes");
    }

    @Test
    void theHarvestsModelGivesTheDocumentThatIsShown() throws Exception {
        Path page = DOCS.resolve("harvests.md");
        ScratchDatabase.sqlite(folder.resolve("shop.db"))
                .execute(
                        "CREATE TABLE customer (id int PRIMARY KEY, name text); INSERT INTO customer VALUES (1, 'Ann')");
        file("Orders.java", """
                import java.util.*;
                public class Orders implements AutoCloseable {
                    Map<String, Object> row = Map.of("id", 11, "customer_id", 1, "total", 9.75, "paid", 1, "currency", "EUR");
                    List<Object> next;
                    public Orders(String connection, String user, String password) {}
                    public Map<String, Object> database() { return Map.of("database_product_name", "Orders"); }
                    public List<String> tables() { return List.of("orders"); }
                    public List<String> columns(String table) { return List.copyOf(row.keySet()); }
                    public Map<String, Object> column(String table, String name) {
                        return Map.of("data_type", name.equals("total") ? 8 : name.equals("currency") ? 12 : 4);
                    }
                    public void query(String table, List<String> columns, Map<String, String> parameters) {
                        next = columns.stream().map(row::get).toList();
                    }
                    public boolean read() { return next != null; }
                    public List<Object> getValues() { List<Object> values = next; next = null; return values; }
                    public void close() {}
                }""");
        List<String> environment = List.of("env", "ORDERS_PASSWORD=secret", "MILLRACE_KEY=" + MessageTest.KEY);
        Path model = file("customers.yaml", blocks("yaml", page).get(0));
        String document = Child.start(folder, environment, List.of(), "harvest", model, "--out", "-")
                .finish()
                .exits(0)
                .out();
        assertThat(Files.readAllLines(page)).contains("    " + document.strip());
        Child.start(
                        folder,
                        environment,
                        List.of(),
                        "run",
                        file("millrace.yaml", blocks("yaml", page).get(1)),
                        "--check")
                .finish()
                .exits(0)
                .says("no mistakes");
    }

    static List<String> excerpts() throws IOException {
        List<String> excerpts = new ArrayList<>();
        for (File page : DOCS.toFile().listFiles((docs, name) -> name.endsWith(".md"))) {
            excerpts.addAll(blocks("java", page.toPath()));
        }
        return excerpts;
    }

    private static List<String> blocks(String language, Path page) throws IOException {
        return Pattern.compile("(?s)```" + language + "\\n(.*?)```")
                .matcher(Files.readString(page))
                .results()
                .map(block -> block.group(1))
                .toList();
    }
}
