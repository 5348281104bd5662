package dev.millrace.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.sdk.internal.net.Tls;
import dev.millrace.testkit.scratch.ScratchDatabase;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What the console refuses. */
class ConsoleGuardTest extends CodeTest {
    private static final String TOKEN = RunningConsole.TOKEN;

    @Test
    void onlyItsOwnPagesAndThoseWithTheTokenGetIn() throws Exception {
        try (RunningConsole console = RunningConsole.start(folder, "console")) {
            console.send("GET", "/health", "").is(200, "{\"status\":\"ok\"}");
            for (String path : List.of(
                    "/",
                    "/assets/main.js",
                    "/metrics",
                    "/api/flows",
                    "/health/../metrics",
                    "/sign-in",
                    "/sign-in?token=" + TOKEN + "x")) {
                console.send("GET", path, "").is(401);
            }
            console.send("GET", "/metrics", "", "Authorization", "Bearer " + TOKEN + "x")
                    .is(401);
            console.get("/assets/..%2FConsole.class").is(404);

            String set = console.send(
                            "GET", console.link().substring(console.origin().length()), "")
                    .is(303)
                    .response()
                    .headers()
                    .firstValue("Set-Cookie")
                    .orElseThrow();
            assertThat(set).contains("HttpOnly", "SameSite").doesNotContain(TOKEN);
            String cookie = set.split(";")[0];
            assertThat(console.send("GET", "/", "", "Cookie", cookie)
                            .is(200)
                            .response()
                            .headers()
                            .firstValue("Content-Security-Policy")
                            .orElseThrow())
                    .contains("default-src 'none'", "frame-ancestors 'none'")
                    .doesNotContain("unsafe");
            console.send("GET", "/api/flows", "", "Authorization", "Bearer " + cookie.split("=")[1])
                    .is(401);

            String csrf = console.send("GET", "/api/session", "", "Cookie", cookie)
                    .json()
                    .text("csrf");
            console.send("POST", "/api/reload", "", "Cookie", cookie).is(403, "X-Millrace-Csrf");
            console.send(
                            "POST",
                            "/api/reload",
                            "",
                            "Cookie",
                            cookie,
                            "X-Millrace-Csrf",
                            csrf,
                            "Origin",
                            "http://127.0.0.1:1")
                    .is(403, "Origin");
            console.send("GET", "/api/flows", "", "Cookie", cookie, "Sec-Fetch-Site", "same-site")
                    .is(403, "Origin");
            console.send(
                            "POST",
                            "/api/reload",
                            "",
                            "Cookie",
                            cookie,
                            "X-Millrace-Csrf",
                            csrf,
                            "Origin",
                            console.origin())
                    .is(200);
            assertThat(withHost(URI.create(console.origin()).getPort(), "other.example"))
                    .contains(" 403 ");
            assertThat(withHost(URI.create(console.origin()).getPort(), "localhost"))
                    .contains(" 200 ");
            console.post("/api/connections", "[").is(400, "JSON");

            Result ended = console.stop();
            assertThat(ended.out() + ended.err())
                    .containsOnlyOnce("sign-in?token=")
                    .doesNotContain(TOKEN);
        }
    }

    @Test
    void offLoopbackItNeedsTlsOrAProxyThatProvidesIt() throws Exception {
        Path file = file("millrace.yaml", "flows: {t: {source: t.csv, target: 'sqlite:t.db'}}");
        run("console", file, "--host", "0.0.0.0").exits(2).says("needs TLS");
        run("run", file, "--port", "0", "--host", "0.0.0.0").exits(2).says("needs TLS");
        run("console", file, "--host", "0.0.0.0", "--behind-tls-proxy", "--url", "http://plain.example")
                .exits(2)
                .says("https://");
        Path certificate = certificate();
        try (RunningConsole console = RunningConsole.start(
                folder, "console", "--tls-cert", certificate, "--tls-key", folder.resolve("key.pem"))) {
            HttpResponse<Void> reply = HttpClient.newBuilder()
                    .sslContext(Tls.context(certificate, null, new char[0]))
                    .build()
                    .send(
                            HttpRequest.newBuilder(URI.create(console.link())).build(),
                            HttpResponse.BodyHandlers.discarding());
            assertThat(console.link()).startsWith("https://");
            assertThat(reply.headers().firstValue("Set-Cookie").orElseThrow()).contains("Secure");
        }
    }

    @Test
    void aSavedSecretIsNeverShownNorSentAnywhereNew() throws Exception {
        harvester(
                "",
                "public Map<String, Object> database() { try { log(login); } catch (Exception failure) { throw new Error(failure); } return Map.of(); }");
        file(
                "millrace.yaml",
                "connections:",
                "  typed: postgres://app:typed-by-hand@127.0.0.1:1/db",
                "  plain: postgres://app@127.0.0.1:1/db",
                "flows:",
                "  own: {source: plain, from: {password: of-the-flow}, target: 'sqlite:t.db', cron: '0 0 1 1 *'}");
        try (RunningConsole console = RunningConsole.start(folder, "console")) {
            console.post(
                            "/api/connections",
                            "{'name':'api','url':'code:Things.java','options':{'connection':'home','password':'p@ss ${word}'}}")
                    .is(200);
            console.post("/api/connections", "{'name':'inline','url':'postgres://app:in%40line@127.0.0.1:1/db'}")
                    .is(200);
            try (Stream<Path> files = Files.list(folder.resolve(".millrace/secrets"))) {
                List<String> kept = new ArrayList<>();
                for (Path secret : files.toList()) {
                    kept.add(PosixFilePermissions.toString(Files.getPosixFilePermissions(secret)) + " "
                            + Files.readString(secret).strip());
                }
                assertThat(kept).containsExactlyInAnyOrder("rw------- p@ss ${word}", "rw------- in@line");
            }
            assertThat(folder.resolve("millrace.yaml")).content().doesNotContain("p@ss", "in%40line", "in@line");
            assertThat(console.get("/api/connections").text()
                            + console.get("/api/flow?name=own").text())
                    .doesNotContain("p@ss", "line@", "in@line", "typed-by-hand", "of-the-flow");

            String api =
                    "{'name':'api','url':'code:Things.java','version':'" + version(console, "api") + "','options':";
            console.post("/api/connections/test", api + "{'connection':'home','timeout':'5s'}}")
                    .is(200);
            for (String path : List.of("/api/connections/test", "/api/connections")) {
                console.post(path, api + "{'connection':'elsewhere'}}").is(400, "Type it again");
                console.post(
                                path,
                                "{'name':'typed','url':'postgres://app:***@127.0.0.1:2/db','version':'"
                                        + version(console, "typed") + "'}")
                        .is(400, "Type it again");
            }
            console.post(
                            "/api/connections",
                            "{'name':'plain','url':'postgres://app@127.0.0.1:2/db','version':'"
                                    + version(console, "plain") + "'}")
                    .is(400, "its own password");
            String variable = Pattern.compile("\\$\\{file:.*?}")
                    .matcher(Files.readString(folder.resolve("millrace.yaml")))
                    .results()
                    .findFirst()
                    .orElseThrow()
                    .group();
            console.post(
                            "/api/connections/test",
                            "{'name':'thief','url':'code:Things.java','options':{'user':'" + variable + "'}}")
                    .is(200);
            console.post("/api/connections", "{'name':'thief','url':'.millrace/secrets/*'}")
                    .is(400, "where secrets are kept");
            console.post("/api/connections", api + "{'connection':'elsewhere','password':'new-one'}}")
                    .is(200);

            assertThat(logged()).containsExactly("home||p@ss ${word}", "closed", "|" + variable + "|", "closed");
            assertThat(folder.resolve(".millrace/secrets").toFile().list()).hasSize(2);
        }
    }

    private static String version(RunningConsole console, String name) {
        return console.get("/api/connections").json().packets("connections").stream()
                .filter(each -> each.text("name").equals(name))
                .findFirst()
                .orElseThrow()
                .text("version");
    }

    private static String withHost(int port, String host) throws IOException {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            socket.getOutputStream()
                    .write(("GET /metrics HTTP/1.1\r\nHost: " + host + "\r\nAuthorization: Bearer " + TOKEN
                                    + "\r\n\r\n")
                            .getBytes(UTF_8));
            return new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8)).readLine();
        }
    }

    @Test
    void aPasswordInItsEnvironmentGoesToNoAddressThatAPageNames() throws Exception {
        try (RunningConsole console = RunningConsole.start(folder, List.of("PGPASSWORD=its-own"), "console")) {
            for (String path : List.of("/api/connections", "/api/connections/test")) {
                for (String url : List.of(
                        "app@127.0.0.1:1/db",
                        "app:@127.0.0.1:1/db",
                        "127.0.0.1:1/db?password=",
                        "127.0.0.1:1/db?sslpassword=x")) {
                    console.post(path, "{'name':'db','url':'postgres://" + url + "','options':{}}")
                            .is(400, "PGPASSWORD");
                }
            }
            console.post("/api/connections", "{'name':'db','url':'postgres://app:typed@127.0.0.1:1/db','options':{}}")
                    .is(200);
        }
    }

    @Test
    void aScrapersTokenReadsOnlyMetricsWhichKnowTheLagFromBeforeARestart() throws Exception {
        file("a.csv", "id", "1");
        ScratchDatabase shop = database(Engine.SQLITE).execute("CREATE TABLE t (id int PRIMARY KEY)");
        Path config = file(
                "millrace.yaml",
                "flows:",
                "  nightly: {source: a.csv, target: 'sqlite:copy.db', cron: '0 2 29 2 *'}",
                "  live: {source: '" + shop.endpoint() + "', target: 'sqlite:live.db', changes: triggers}");
        run("run", config, "--once").exits(0);
        String scraper = "only-for-the-metrics";
        try (RunningConsole console =
                RunningConsole.start(folder, List.of("MILLRACE_METRICS_TOKEN=" + scraper), "console", "--json-logs")) {
            console.until("/metrics", "millrace_lag_seconds{flow=\"nightly\"}");
            console.send("GET", "/metrics", "", "Authorization", "Bearer " + scraper)
                    .is(200);
            console.send("GET", "/api/flows", "", "Authorization", "Bearer " + scraper)
                    .is(401);

            console.call("DELETE", "/api/flow?name=live", "").is(200, "\"warnings\":[]");
            assertThat(shop.rows("SELECT name FROM sqlite_schema WHERE type = 'trigger'"))
                    .isEmpty();
            assertThat(console.stop().out()).doesNotContain("token=");
        }
    }
}
