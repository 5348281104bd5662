package dev.millrace.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.millrace.code.router.Router;
import dev.millrace.sdk.internal.net.Tls;
import dev.millrace.sdk.internal.net.Token;
import dev.millrace.testkit.scratch.ScratchDatabase;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A plain class behind the router. */
class RouterTest extends EitherPlaceTest {
    private static final String TOKEN = "a-token-for-these-tests";
    private static final String ENDLESS =
            "public boolean read() throws Exception { if (++count % 10_000 == 0) log(count); row = new Object[] {count, \"x\"}; return true; } int count;";

    private final List<String> log = new CopyOnWriteArrayList<>();
    private Router router;
    private Thread serving;

    @BeforeEach
    void start() {
        start(null, 8, Duration.ofMinutes(1));
    }

    @AfterEach
    void stop() throws InterruptedException {
        router.close();
        serving.join();
    }

    @Override
    List<Object> source(String file) {
        return List.of("router://127.0.0.1:" + router.port() + "/" + file, "--from", "token=" + TOKEN);
    }

    @Test
    void aHarvesterThatExitsCrashesOrFillsItsMemoryTakesOnlyItselfDown() {
        ScratchDatabase target = database(Engine.SQLITE);
        harvester("System.exit(0);", "");
        load(target).exits(1).says("exit");
        harvester("Runtime.getRuntime().halt(9);", "");
        load(target).exits(1).says("exited or crashed, with status 9");
        harvester("while (true) row(1, new byte[1 << 20]);", "");
        load(target).exits(1).says("ran out of its 64 MB");
        harvester("System.out.println(\"noise\"); row(1, \"a\");", "");
        load(target).counts(1, 1, 0, 0, 0);

        assertThat(log)
                .filteredOn(line -> line.startsWith("error: "))
                .hasSize(3)
                .allMatch(line -> line.contains("Things.java"));
    }

    @Test
    void itRunsOnlyCodeInsideItsFolder(@TempDir Path outside) throws IOException {
        Path inside = harvester("row(1, \"a\");", "");
        Path secret = Files.copy(inside, outside.resolve("Things.java"));
        Path jar = jar(outside.resolve("lib.jar"), Files.createDirectory(outside.resolve("empty")));
        Files.createSymbolicLink(Files.createDirectory(folder.resolve("in")).resolve("Things.java"), secret);
        Files.createSymbolicLink(folder.resolve("out"), outside);

        for (Object name : List.of(
                folder.relativize(secret),
                "%2E%2E/" + outside.getFileName() + "/Things.java",
                secret,
                inside,
                "in/../Things.java",
                "in/Things.java",
                "out/Things.java",
                "Things.java, Things, " + jar,
                "Things.java, Things, out/lib.jar",
                "None.java",
                "public class Sent {}")) {
            run(Stream.concat(Stream.of("browse"), source(name.toString()).stream())
                            .toArray())
                    .exits(2)
                    .says("folder has no file");
        }
        Manifest manifest = new Manifest(
                new ByteArrayInputStream("Manifest-Version: 1.0\nClass-Path: out/lib.jar\n".getBytes(UTF_8)));
        new JarOutputStream(Files.newOutputStream(folder.resolve("thin.jar")), manifest).close();
        run(Stream.concat(Stream.of("browse"), source("Things.java, Things, thin.jar").stream())
                        .toArray())
                .exits(2)
                .says("Class-Path");
        assertThat(logged()).isEmpty();
    }

    @Test
    void nothingIsDoneWithoutTheTokenAndNoSecondOpeningNamesOtherCode() throws IOException {
        harvester("", "");
        for (String first : List.of(
                "{\"op\":\"open\",\"protocol\":1,\"code\":\"Things.java\"}",
                opening().replace(TOKEN, TOKEN + "x"),
                opening().replace(TOKEN, ""))) {
            try (Line line = new Line()) {
                assertThat(line.ask(first)).contains("refused the token");
                assertThat(line.in.readLine()).isNull();
            }
        }
        try (Line line = new Line()) {
            assertThat(line.ask("POST / HTTP/1.1")).contains("not one JSON object");
        }
        try (Line line = new Line()) {
            assertThat(line.ask(opening().replace("\"protocol\":1", "\"protocol\":2")))
                    .contains("protocol 1");
        }
        assertThat(logged()).isEmpty();
        try (Line line = new Line()) {
            line.ask(opening());
            assertThat(line.ask(opening().replace("Things", "/tmp/Other"))).contains("no op \\\"open\\\"");
            assertThat(line.ask("{\"op\":\"query\",\"table\":\"thing\"}")).contains("Did you mean things?");
            assertThat(line.ask("[")).contains("not one JSON object");
            assertThat(line.ask("{\"op\":\"tables\"}")).isEqualTo("{\"tables\":[\"things\"]}");
        }
        assertThat(log.toString()).doesNotContain(TOKEN);
    }

    @Test
    void framesHaveLimitsOfSizeAndTime() throws Exception {
        stop();
        start(null, 8, Duration.ofMillis(700));
        harvester("", "");
        try (Line line = new Line()) {
            assertThat(line.ask("x".repeat(70_000))).contains("65536 bytes");
        }
        try (Line line = new Line()) {
            line.ask(opening());
            assertThat(line.ask("x".repeat(2 << 20))).contains("1048576 bytes");
        }
        try (Line silent = new Line();
                Line idle = new Line();
                Line slow = new Line()) {
            idle.send(opening() + "\n");
            slow.send(opening() + "\n{\"op\":");
            await().atMost(SOON)
                    .untilAsserted(() -> assertThat(log.toString())
                            .contains(
                                    "did not sign in",
                                    "did not finish its request",
                                    "did not read its reply or ask for more"));
            assertThat(silent.in.readLine()).isNull();
        }
    }

    @Test
    void itReadsOnlyABatchAheadOfItsClientAndClosesTheHarvesterOfOneThatVanishes() throws IOException {
        harvester("", ENDLESS);
        try (Line line = new Line()) {
            line.ask(opening());
            assertThat(line.ask("{\"op\":\"query\",\"table\":\"things\"}")).contains("\"more\":true");
            line.ask("{\"op\":\"next\"}");
            // It waits for the batch that is being filled.
            line.ask("{\"op\":\"tables\"}");
        }
        await().atMost(SOON).until(() -> logged().contains("closed"));
        assertThat(logged()).hasSizeLessThan(4);
        assertThat(log.toString()).contains("left without closing");
    }

    @Test
    void aClientThatVanishesDuringALongCallHasItsHarvesterClosedToo() throws IOException {
        harvester("log(\"busy\"); Thread.sleep(600_000);", "");
        try (Line line = new Line()) {
            line.ask(opening());
            line.send("{\"op\":\"query\",\"table\":\"things\"}\n");
            await().atMost(SOON).until(() -> logged().contains("busy"));
        }
        await().atMost(SOON).until(() -> logged().contains("closed"));
    }

    @Test
    void itServesClientsSideBySideUpToItsLimit() throws Exception {
        stop();
        start(null, 2, Duration.ofMinutes(1));
        harvester("row(1, login);", "");
        try (Line one = new Line();
                Line other = new Line();
                Line third = new Line()) {
            one.ask(opening().replace("}", ",\"user\":\"one\"}"));
            other.ask(opening().replace("}", ",\"user\":\"other\"}"));
            assertThat(third.ask(opening())).contains("its 2 clients", "transient");
            assertThat(other.ask("{\"op\":\"query\",\"table\":\"things\"}")).contains("[[1,\"|other|\"]]");
            assertThat(one.ask("{\"op\":\"query\",\"table\":\"things\"}")).contains("[[1,\"|one|\"]]");
        }
    }

    @Test
    void offLoopbackItNeedsTlsWhichItsClientsVerify() throws Exception {
        run("router", "--code", folder, "--host", "0.0.0.0", "--port", "0")
                .exits(2)
                .says("needs TLS");
        Path key = folder.resolve("key.pem");
        Path certificate = certificate();
        run("router", "--code", folder, "--tls-cert", certificate, "--tls-key", certificate)
                .exits(2)
                .says("no PRIVATE KEY");
        stop();
        start(Tls.serving(certificate, key), 8, Duration.ofMinutes(1));
        harvester("row(1, \"a\");", "");
        ScratchDatabase target = database(Engine.SQLITE);

        load(target).exits(2).says("tls=true");
        load(target, "--from", "tls=true").exits(2).says("TLS with", "option ca");
        sync(
                        "router://localhost:" + router.port() + "/Things.java",
                        target,
                        "--from",
                        "token=" + TOKEN,
                        "--from",
                        "ca=" + certificate)
                .exits(2)
                .says("certificate for localhost");
        load(target, "--from", "ca=" + certificate).counts(1, 1, 0, 0, 0);
    }

    @Test
    void theCommandMakesAPrivateTokenThatLocalClientsFindAndAnyLanguageCanUse() throws Exception {
        try (Child served = Child.start(folder, "router", "--code", EXAMPLES.resolve("harvest"), "--port", "0")) {
            String port = await().atMost(SOON)
                    .until(
                            () -> Pattern.compile("127.0.0.1:(\\d+)\\.").matcher(Files.readString(served.err())),
                            Matcher::find)
                    .group(1);
            Path token = folder.resolve("millrace/router-" + port + ".token");
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(token)))
                    .isEqualTo("rw-------");
            try (Child client = Child.start(
                    folder,
                    "sync",
                    "router://localhost:" + port + "/Animals.java",
                    database(Engine.SQLITE),
                    "--json")) {
                client.finish().counts(6, 6, 0, 0, 0);
            }

            ProcessBuilder python = new ProcessBuilder(
                            "python3",
                            EXAMPLES.resolve("router/client.py").toString(),
                            "127.0.0.1",
                            port,
                            "Animals.java",
                            "animals",
                            "species_id=2")
                    .redirectErrorStream(true);
            python.environment()
                    .put("MILLRACE_ROUTER_TOKEN", Files.readString(token).strip());
            assertThat(python.start().inputReader(UTF_8).lines())
                    .containsExactly(
                            "{\"id\": 3, \"species_id\": 2, \"name\": \"Stilts\", \"born\": null, \"weight\": \"104.00\"}");

            served.signal("TERM");
            assertThat(served.finish().err())
                    .doesNotContain(Files.readString(token).strip(), "warning", "error");
        }
    }

    private void start(SSLContext tls, int clients, Duration patience) {
        router = new Router(
                new Router.Settings(
                        folder,
                        new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
                        tls,
                        new Token(TOKEN),
                        clients,
                        64,
                        patience,
                        patience),
                log::add);
        serving = new Thread(router::serve);
        serving.start();
    }

    private static String opening() {
        return "{\"op\":\"open\",\"protocol\":1,\"token\":\"" + TOKEN + "\",\"code\":\"Things.java\"}";
    }

    /** A client that speaks the protocol by hand. */
    private final class Line implements AutoCloseable {
        final Socket socket;
        final BufferedReader in;

        Line() throws IOException {
            socket = new Socket(InetAddress.getLoopbackAddress(), router.port());
            socket.setSoTimeout((int) SOON.toMillis());
            in = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
        }

        void send(String text) throws IOException {
            socket.getOutputStream().write(text.getBytes(UTF_8));
        }

        String ask(String request) throws IOException {
            send(request + "\n");
            return in.readLine();
        }

        @Override
        public void close() throws IOException {
            socket.close();
        }
    }
}
