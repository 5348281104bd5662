package dev.millrace.app;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.engine.open.Connectors;
import dev.millrace.sdk.connector.Endpoint;
import dev.millrace.testkit.scratch.ScratchDatabase;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Finding a driver, reaching its database, and naming it without its secrets. */
class JdbcDriverTest extends CommandTest {
    /** Runs in a process that has none of the embedded databases' drivers. */
    private Result withoutDrivers(List<String> javaOptions, Object... arguments) throws Exception {
        List<String> options = new ArrayList<>(javaOptions);
        options.addAll(List.of(
                "-cp",
                classPath()
                        .filter(entry -> !entry.matches(".*/(h2|hsqldb|derby|duckdb)[^/]*\\.jar"))
                        .collect(joining(File.pathSeparator))));
        try (Child child = Child.start(folder, List.of(), options, arguments)) {
            return child.finish();
        }
    }

    private static Stream<String> classPath() {
        return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1));
    }

    private static Path jar(String name) {
        return classPath()
                .map(Path::of)
                .filter(entry -> entry.getFileName().toString().startsWith(name + "-"))
                .findFirst()
                .orElseThrow();
    }

    @Test
    void aDriverComesFromTheFlagTheOptionOrTheFolderAndItsCommitsOutliveTheProcess() throws Exception {
        String h2 = "jdbc:h2:" + folder.resolve("first");
        String hsqldb = "jdbc:hsqldb:file:" + folder.resolve("second") + ";hsqldb.lock_file=false";
        Path drivers = Files.createDirectory(folder.resolve("drivers"));
        Files.copy(jar("hsqldb"), drivers.resolve("hsqldb.jar"));
        Path source = file("t.csv", "id", "1", "2");

        withoutDrivers(List.of(), "sync", source, h2).exits(2).says("No JDBC driver accepts", "--driver JAR");
        withoutDrivers(List.of(), "sync", source, h2, "--to", "driver=" + jar("h2"))
                .exits(0);
        withoutDrivers(List.of(), "sync", h2, hsqldb, "--driver", jar("h2"), "--driver", jar("hsqldb"))
                .exits(0);

        assertThat(withoutDrivers(List.of("-Dmillrace.drivers=" + drivers), "sync", hsqldb, "-")
                        .exits(0)
                        .out()
                        .lines())
                .containsExactly("id", "1", "2");
    }

    @ParameterizedTest
    @CsvSource({"America/New_York, th, TH", "Pacific/Apia, ar, EG"})
    void valuesDoNotDependOnTheZoneOrLocale(String zone, String language, String country) throws Exception {
        String[] lines = {
            "id,day,wall,clock,moment,price",
            "1,0001-01-01,2023-03-12 02:30:00,02:30:00,2023-11-05 06:30:00.5+00:00,1234.50",
            "2,2011-12-30,1500-02-28 23:59:59.999999,00:00:00,1000-01-01 00:00:00+00:00,-0.01",
            "3,1900-01-01,2011-12-30 12:00:00,23:59:59,1883-11-18 16:59:00+00:00,0.00"
        };
        List<String> odd = List.of(
                "-Duser.timezone=" + zone,
                "-Duser.language=" + language,
                "-Duser.country=" + country,
                "-Dderby.stream.error.file=" + folder.resolve("derby.log"));
        Object from = file("t.csv", lines);
        for (String to :
                List.of("jdbc:h2:%s/a", "jdbc:hsqldb:file:%s/b;shutdown=true", "jdbc:derby:%s/c;create=true")) {
            try (Child child = Child.start(
                    folder,
                    List.of(),
                    odd,
                    "sync",
                    from,
                    to.formatted(folder),
                    "--type",
                    "clock=time",
                    "--type",
                    "price=decimal(6,2)")) {
                child.finish().exits(0);
            }
            from = to.formatted(folder);
        }

        // Read in another zone, where an error in writing could not cancel out.
        try (Child child = Child.start(folder, List.of(), odd.subList(3, 4), "sync", from, "-")) {
            assertThat(child.finish().exits(0).out().replace("\"", "").lines()).containsExactly(lines);
        }
    }

    @Test
    void everyCommandTakesTheFlag() {
        ScratchDatabase database = Embedded.H2.database();
        Path source = file("t.csv", "id", "1");
        sync(source, database, "--driver", jar("h2")).exits(0);

        for (List<Object> command : List.<List<Object>>of(
                List.of("browse", database),
                List.of("preview", database),
                List.of("status", database),
                List.of("verify", source, database),
                List.of("rejects", "list", database))) {
            run(Stream.concat(command.stream(), Stream.of("--driver", "missing.jar"))
                            .toArray())
                    .exits(2)
                    .says("missing.jar does not exist");
        }
        run("browse", database, "--driver", source).exits(2).says("cannot be read as a jar");
    }

    @Test
    void aPasswordIsInNoMessageAndNoFlowsName() {
        String url = "jdbc:h2:mem:" + UUID.randomUUID() + ";DB_CLOSE_DELAY=-1";
        Path source = file("t.csv", "id", "1");
        sync(source, url + ";USER=app;PASSWORD=s3cret").counts(1, 1, 0, 0, 0);

        sync(source, url, "--to", "user=app", "--to", "password=s3cret").counts(1, 0, 0, 1, 0);

        assertThat(run("status", url + ";USER=app;PASSWORD=s3cret").exits(0).out())
                .contains(url)
                .doesNotContain("s3cret");
        for (String wrong : List.of(
                url + ";USER=app;PASSWORD=s3cret2",
                "jdbc:h2:relative;PASSWORD=s3cret",
                "jdbc:h2:mem:x;PASSWORD=s3cret;malformed")) {
            assertThat(run("browse", wrong, "--verbose")
                            .exits(1)
                            .says("Cannot connect")
                            .err())
                    .doesNotContain("s3cret");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "jdbc:oracle:thin:app/secret@//db:1521/shop, jdbc:oracle:thin:@//db:1521/shop",
        "jdbc:sqlserver://db:1433;user=app;password={a;b};databaseName=shop, jdbc:sqlserver://db:1433;databaseName=shop",
        "jdbc:acme://app:secret@db/shop?pwd=secret&ssl=true, jdbc:acme://db/shop?ssl=true",
        "jdbc:h2:./data/../shop;PASSWORD=secret, jdbc:h2:HERE/shop",
        "jdbc:hsqldb:file:shop, jdbc:hsqldb:HERE/shop",
        "jdbc:h2:~/shop, jdbc:h2:~/shop",
        "jdbc:db2:SHOP, jdbc:db2:SHOP"
    })
    void aFlowsNameHasNoLoginAndNoRelativePath(String url, String identity) {
        assertThat(Connectors.installed().identify(new Endpoint(url)))
                .isEqualTo(identity.replace("HERE", Path.of("").toAbsolutePath().toString()));
    }

    @ParameterizedTest
    @CsvSource({
        "jdbc:postgresql://db/shop, postgres://",
        "jdbc:mariadb://db/shop, mariadb://",
        "jdbc:sqlite:a.db, sqlite:path"
    })
    void aDatabaseWithItsOwnConnectorIsPointedToIt(String url, String form) {
        run("browse", url).exits(2).says("Write the endpoint as " + form);
    }
}
