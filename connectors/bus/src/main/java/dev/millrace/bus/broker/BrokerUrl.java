package dev.millrace.bus.broker;

import dev.millrace.sdk.connector.Endpoint;
import dev.millrace.sdk.error.UsageException;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A broker's endpoint: {@code scheme://user:password@servers/path#queue}.
 *
 * @param servers in lower case, each with its port
 */
public record BrokerUrl(String scheme, String user, String password, List<String> servers, String path, String queue) {
    // People paste passwords without escaping them, so that takes everything up to the last "@".
    private static final Pattern FORM =
            Pattern.compile("(?s)\\w+://(?:([^:/]*)(?::(.*))?@)?([\\w.,:\\[\\]-]+)(?:/([^#?]*))?#(.+)");

    public static BrokerUrl parse(Endpoint endpoint, String form, int port) {
        Matcher url = FORM.matcher(endpoint.text());
        if (!url.matches()) {
            throw new UsageException("The " + endpoint.scheme() + " URL is malformed. Write it as " + form + ".");
        }
        List<String> servers = Stream.of(url.group(3).toLowerCase(Locale.ROOT).split(","))
                .map(server -> server.matches(".*:\\d{1,5}") ? server : server + ":" + port)
                .toList();
        return new BrokerUrl(
                endpoint.scheme(),
                decode(url.group(1)),
                decode(url.group(2)),
                servers,
                decode(url.group(4)),
                decode(url.group(5)));
    }

    /** Without the login. */
    @Override
    public String toString() {
        return scheme + "://" + String.join(",", servers) + (path.isEmpty() || path.equals("/") ? "" : "/" + path) + "#"
                + queue;
    }

    private static String decode(@Nullable String text) {
        return text == null ? "" : Endpoint.decode(text);
    }
}
