package dev.millrace.app.console;

import static java.util.Objects.requireNonNull;

import dev.millrace.agent.config.ConfigText;
import dev.millrace.agent.config.Secrets;
import dev.millrace.code.protocol.Packet;
import dev.millrace.sdk.connector.Connector;
import dev.millrace.sdk.connector.Endpoint;
import dev.millrace.sdk.connector.Option;
import dev.millrace.sdk.error.UsageException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What someone has filled in for a connection.
 *
 * @param options a secret that is left out is the saved one, and any that is empty is none
 */
record ConnectionForm(String name, String url, Map<String, String> options) {
    private static final String MASK = "***";

    static ConnectionForm of(Packet body) {
        Map<String, String> options = body.table("options");
        if (Stream.concat(Stream.of(body.text("url")), options.values().stream())
                .anyMatch(text -> text.chars().anyMatch(letter -> letter == '\n' || letter == '\r' || letter == 0))) {
            throw new UsageException("A connection's values cannot have line breaks. Take them out.");
        }
        if (new Endpoint(body.text("url").strip()).isStandardStream()) {
            throw new UsageException("A console has no standard input or output to offer. Name a file or a folder.");
        }
        return new ConnectionForm(
                Workspace.requireName(body.text("name"), "connection"),
                body.text("url").strip(),
                options);
    }

    /** A saved value as a page may see it. */
    static String shown(String written) {
        return new Endpoint(written).toString();
    }

    /** An option that its connector does not declare may be anything, and so counts as one. */
    static boolean isSecret(String option, List<Option> declared) {
        return declared.stream().noneMatch(each -> each.name().equals(option) && !each.secret());
    }

    static List<Option> declaredBy(Connector connector) {
        return Stream.concat(connector.sourceOptions().stream(), connector.targetOptions().stream())
                .toList();
    }

    /**
     * What the file is to say. Whatever is saved and hidden, or comes from a variable, is kept only if nothing has changed that
     * could send it elsewhere.
     *
     * @param store keeps a secret, and returns the variable that stands for it
     */
    ConfigText.Connection written(
            ConfigText.@Nullable Connection saved, List<Option> declared, UnaryOperator<String> store) {
        Map<String, String> old = saved == null ? Map.of() : saved.options();
        // A connector without secrets sends nothing anywhere.
        boolean moved = saved == null
                || (isMoved(saved, declared)
                        && (!url.equals(shown(saved.url()))
                                || declared.stream().anyMatch(Option::secret)
                                || !new Endpoint(url).scheme().isEmpty()));
        Map<String, String> written = new LinkedHashMap<>();
        for (String option : Stream.concat(old.keySet().stream(), options.keySet().stream())
                .distinct()
                .toList()) {
            String typed = options.get(option);
            if (isSecret(option, declared) && typed == null) {
                if (moved) {
                    throw retype(option);
                }
                written.put(option, requireNonNull(old.get(option)));
            } else if (typed == null && "".equals(old.get(option))) {
                written.put(option, "");
            } else if (typed != null && !typed.isEmpty()) {
                written.put(
                        option,
                        isSecret(option, declared)
                                ? store.apply(typed)
                                : plain(option, typed, old.get(option), moved, store));
            }
        }
        return new ConfigText.Connection(
                plain("address", url, saved == null ? null : saved.url(), moved, store), written);
    }

    /** Only numbers and times say nothing of where a secret goes, or how safely. */
    boolean isMoved(ConfigText.Connection saved, List<Option> declared) {
        return !url.equals(shown(saved.url()))
                || declared.stream()
                        .filter(option -> !option.secret()
                                && option.type() != Option.Type.INTEGER
                                && option.type() != Option.Type.DURATION)
                        .anyMatch(option -> !options.getOrDefault(option.name(), "")
                                .equals(shown(saved.options().getOrDefault(option.name(), ""))));
    }

    private static String plain(
            String what, String typed, @Nullable String old, boolean moved, UnaryOperator<String> store) {
        boolean untouched = old != null && typed.equals(shown(old));
        if (old != null && untouched && !(moved && (old.contains("${") || !typed.equals(old)))) {
            return old;
        }
        if (untouched || (old != null && (typed.contains(MASK) || typed.contains("${")))) {
            throw retype("password in the " + what);
        }
        if (what.equals("address") && typed.matches("(?s).*\\$\\{[^}]+}.*")) {
            throw new UsageException("A page cannot read variables, and the " + what
                    + " has one. Type its value, or write the connection in the file.");
        }
        return Secrets.referring(typed, store);
    }

    /** Whether it would log in with a password that it was not given. */
    boolean lacksPassword() {
        return !url.matches("\\w+://[^:/?#@]*:[^/?#@]+@[^@]*")
                && options.getOrDefault("password", "").isBlank();
    }

    static UsageException retype(String what) {
        return new UsageException("The address or a setting has changed, so the saved " + what
                + " is not used with it. Type it again, or clear it.");
    }
}
