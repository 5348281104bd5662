package dev.millrace.sql.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.sdk.connector.Endpoint;
import dev.millrace.sdk.error.UsageException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A connection URL as libpq reads it, with what it leaves out taken from the same environment variables.
 *
 * @param parameters the user, the password and the rest, under the driver's names
 */
record PostgresUrl(String host, int port, String database, Map<String, String> parameters) {
    private static final String PLACE =
            "(?<host>\\[[^\\]]+\\]|[^:/?@]*)(?::(?<port>\\d{1,5}))?(?:/(?<database>[^?@]*))?";
    private static final String QUERY = "(?:\\?(?<query>\\w+=.*))?";
    // People paste passwords without escaping them, so the second form takes everything up to the last "@".
    private static final List<Pattern> FORMS = List.of(
            Pattern.compile("\\w+://(?:(?<user>[^:/?@]*)(?::(?<password>[^/?@]*))?@)?" + PLACE + QUERY),
            Pattern.compile("\\w+://(?<user>[^:/]*)(?::(?<password>.*))?@" + PLACE + QUERY));
    private static final Map<String, String> VARIABLES = Map.of(
            "PGHOST",
            "host",
            "PGPORT",
            "port",
            "PGDATABASE",
            "dbname",
            "PGUSER",
            "user",
            "PGPASSWORD",
            "password",
            "PGSSLMODE",
            "sslmode",
            "PGSSLROOTCERT",
            "sslrootcert",
            "PGSSLCERT",
            "sslcert",
            "PGSSLKEY",
            "sslkey");
    private static final Map<String, String> DRIVER_NAMES = Map.of(
            "application_name",
            "ApplicationName",
            "connect_timeout",
            "connectTimeout",
            "channel_binding",
            "channelBinding");

    static PostgresUrl parse(Endpoint endpoint, Map<String, String> environment) {
        Matcher url = FORMS.stream()
                .map(form -> form.matcher(endpoint.text()))
                .filter(Matcher::matches)
                .findFirst()
                .orElseThrow(PostgresUrl::malformed);
        Map<String, String> parts = new HashMap<>();
        VARIABLES.forEach((variable, name) -> put(parts, name, environment.get(variable)));
        for (String name : List.of("user", "password", "host", "port")) {
            put(parts, name, decode(url.group(name)));
        }
        put(parts, "dbname", decode(url.group("database")));
        for (String pair :
                url.group("query") == null ? new String[0] : url.group("query").split("&")) {
            String[] sides = pair.split("=", 2);
            if (sides.length < 2) {
                throw malformed();
            }
            put(parts, DRIVER_NAMES.getOrDefault(sides[0], sides[0]), decode(sides[1]));
        }
        parts.putIfAbsent("user", System.getProperty("user.name"));
        String host =
                Objects.requireNonNullElse(parts.remove("host"), "localhost").toLowerCase(Locale.ROOT);
        String port = Objects.requireNonNullElse(parts.remove("port"), "5432");
        if (host.startsWith("/")) {
            throw new UsageException(
                    "Millrace reaches PostgreSQL over TCP, not a Unix socket. Use localhost as the host.");
        }
        if (!port.matches("\\d{1,5}")) {
            throw malformed();
        }
        String database = Objects.requireNonNullElse(parts.remove("dbname"), parts.get("user"));
        return new PostgresUrl(host, Integer.parseInt(port), database, Map.copyOf(parts));
    }

    String jdbcUrl() {
        return "jdbc:postgresql://" + host + ":" + port + "/" + URLEncoder.encode(database, UTF_8);
    }

    /** The server and database, without the user or any secret. */
    @Override
    public String toString() {
        return "postgres://" + host + ":" + port + "/" + database;
    }

    private static void put(Map<String, String> parts, String name, @Nullable String value) {
        if (value != null && !value.isEmpty()) {
            parts.put(name, value);
        }
    }

    private static @Nullable String decode(@Nullable String text) {
        // A plus is itself in these URLs, and so is a percent sign that starts no escape.
        return text == null
                ? null
                : URLDecoder.decode(
                        text.replaceAll("%(?!\\p{XDigit}{2})", "%25").replace("+", "%2B"), UTF_8);
    }

    /** The URL is not shown, since there is no telling where its password is. */
    private static UsageException malformed() {
        return new UsageException("The PostgreSQL URL is malformed. Write it as postgres://user@host:port/db.");
    }
}
