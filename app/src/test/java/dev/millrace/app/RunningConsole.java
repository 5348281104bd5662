package dev.millrace.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.millrace.code.protocol.Packet;
import dev.millrace.sdk.batch.ByteSink;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A console in a process of its own, and a script's way of calling it. */
record RunningConsole(Child child, String link) implements AutoCloseable {
    static final String TOKEN = "a-token-for-these-tests";

    /** A status, headers and a body. */
    record Reply(HttpResponse<String> response) {
        Reply is(int status, String... parts) {
            assertThat(response.statusCode()).as(response.body()).isEqualTo(status);
            Stream.of(parts).forEach(part -> assertThat(response.body()).contains(part));
            return this;
        }

        String text() {
            return response.body();
        }

        Packet json() {
            return Packet.read(ByteSink.of(is(200).text().getBytes(UTF_8)));
        }
    }

    static RunningConsole start(Path folder, String command, Object... more) throws IOException {
        return start(folder, List.of(), command, more);
    }

    static RunningConsole start(Path folder, List<String> variables, String command, Object... more)
            throws IOException {
        Child child = Child.start(
                folder,
                Stream.concat(Stream.of("env", "MILLRACE_CONSOLE_TOKEN=" + TOKEN), variables.stream())
                        .toList(),
                List.of("-XX:TieredStopAtLevel=1"),
                MessageTest.join(more, command, folder.resolve("millrace.yaml"), "--port", "0"));
        await().atMost(CodeTest.SOON)
                .until(() -> Files.readString(child.out()).contains("\n")
                        || !child.process().isAlive());
        Matcher link = Pattern.compile("http[^\\s\"]+").matcher(Files.readString(child.out()));
        assertThat(link.find()).as(Files.readString(child.err())).isTrue();
        return new RunningConsole(child, link.group());
    }

    String origin() {
        return link.replaceFirst("/sign-in.*", "");
    }

    Reply get(String path) {
        return call("GET", path, "");
    }

    /** The body has single quotes for double ones. */
    Reply post(String path, String body) {
        return call("POST", path, body.replace('\'', '"'));
    }

    Reply call(String method, String path, String body) {
        return send(method, path, body, "Authorization", "Bearer " + TOKEN);
    }

    Reply send(String method, String path, String body, String... headers) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(origin() + path))
                .version(HttpClient.Version.HTTP_1_1)
                .method(method, HttpRequest.BodyPublishers.ofString(body));
        return new Reply(HttpClient.newHttpClient()
                .sendAsync(
                        (headers.length == 0 ? request : request.headers(headers)).build(),
                        HttpResponse.BodyHandlers.ofString())
                .join());
    }

    /** Waits until a reply has some text. */
    Reply until(String path, String... parts) {
        await().atMost(CodeTest.SOON).untilAsserted(() -> get(path).is(200, parts));
        return get(path);
    }

    /** As a service manager would. */
    CommandTest.Result stop() throws IOException, InterruptedException {
        child.signal("TERM");
        return child.finish();
    }

    @Override
    public void close() {
        child.close();
    }
}
