package dev.millrace.app.console;

import dev.millrace.agent.Task;
import dev.millrace.agent.config.ConfigText;
import dev.millrace.agent.config.Configuration;
import dev.millrace.agent.config.Secrets;
import dev.millrace.app.show.ConnectorManual;
import dev.millrace.app.show.Json;
import dev.millrace.engine.feed.handler.HandlerConnector;
import dev.millrace.engine.flow.Side;
import dev.millrace.engine.open.Opener;
import dev.millrace.sdk.connector.Connector;
import dev.millrace.sdk.connector.Endpoint;
import dev.millrace.sdk.connector.Option;
import dev.millrace.sdk.connector.Surroundings;
import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.error.UsageException;
import dev.millrace.sdk.internal.Digests;
import dev.millrace.sdk.internal.net.Token;
import io.javalin.http.ConflictResponse;
import io.javalin.http.PreconditionRequiredResponse;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lists, tests and saves the file's connections. */
record Connections(Workspace workspace, Token salt, UnaryOperator<String> hiding) {
    Object connectors(Call call) {
        return Json.object(
                "connectors",
                workspace.connectors().all().stream()
                        .filter(connector -> !(connector instanceof HandlerConnector))
                        .map(ConnectorManual::json)
                        .toList());
    }

    Object list(Call call) {
        ConfigText text = workspace.current();
        return Json.object(
                "connections",
                text.connections().entrySet().stream()
                        .map(each -> json(each.getKey(), each.getValue(), text))
                        .toList());
    }

    /** The secrets that were typed are only in memory. */
    Object test(Call call) {
        ConnectionForm form = ConnectionForm.of(call.body());
        Map<String, String> typed = new HashMap<>();
        ConfigText text = workspace.current();
        ConfigText.Connection saved = call.body().text("version", "").isEmpty()
                ? null
                : text.connections().get(form.name());
        requireOwnPassword(form, saved, text);
        ConfigText draft = text.with(
                        Configuration.CONNECTIONS,
                        form.name(),
                        form.written(saved, declared(form, text), secret -> {
                                    String variable = "MILLRACE_TYPED_" + typed.size();
                                    typed.put(variable, secret);
                                    return "${" + variable + "}";
                                })
                                .entry())
                .given(typed);
        List<Secrets> secrets = new ArrayList<>();
        Side source = workspace.side(draft, form.name(), true, secrets::add);
        UnaryOperator<String> hidden = message -> hiding.apply(secrets.get(0).hide(message));
        try (Opener opener = new Opener(workspace.connectors(), notice -> {})) {
            try {
                String answer = opener.testConnection(source);
                return Json.object(
                        "reads",
                        true,
                        "message",
                        hidden.apply("Connected" + (answer.isEmpty() ? "." : ": " + answer + ".")));
            } catch (MillraceException unreadable) {
                if (!opensAsTarget(draft, form.name(), opener)) {
                    throw unreadable.reworded(hidden);
                }
                return Json.object(
                        "reads",
                        false,
                        "message",
                        hidden.apply(
                                "It can be a target, but there is nothing to read yet. " + unreadable.getMessage()));
            }
        }
    }

    Object save(Call call) {
        ConnectionForm form = ConnectionForm.of(call.body());
        String version = call.body().text("version", "");
        List<String> made = new ArrayList<>();
        try {
            workspace.change(text -> {
                ConfigText.Connection saved = text.connections().get(form.name());
                if (!version.equals(saved == null ? "" : version(saved))) {
                    throw new ConflictResponse(
                            version.isEmpty()
                                    ? "There is a connection " + form.name() + " already. Choose another name."
                                    : form.name()
                                            + " has been changed by someone else since you opened it. Open it again.");
                }
                requireOwnPassword(form, saved, text);
                ConfigText.Connection written = form.written(saved, declared(form, text), secret -> {
                    made.add(workspace.vault().keep(secret));
                    return made.get(made.size() - 1);
                });
                ConfigText edited = text.with(Configuration.CONNECTIONS, form.name(), written.entry());
                workspace.side(edited, form.name(), true);
                if (saved != null && form.isMoved(saved, declared(form, text))) {
                    requireNoSecretFollows(form, text, edited);
                }
                List<String> repointed = workspace.repointed(text, edited);
                if (saved == null && !repointed.isEmpty()) {
                    throw new UsageException(form.name() + " is the name of a file or folder that "
                            + String.join(", ", repointed) + " uses. Choose another name.");
                }
                if (!repointed.isEmpty() && !call.query("restart", "").equals("true")) {
                    throw new PreconditionRequiredResponse(
                            "These flows would start again with the new settings: " + String.join(", ", repointed)
                                    + ". A mirror deletes from its target whatever its source lacks.");
                }
                return edited;
            });
        } finally {
            workspace.vault().release(made.toString(), workspace.current().text());
        }
        return Json.object("name", form.name());
    }

    Object remove(Call call) {
        String name = call.query("name");
        workspace.change(text -> {
            ConfigText edited = text.with(Configuration.CONNECTIONS, name, null);
            List<String> users = users(name, text, edited);
            if (!users.isEmpty()) {
                throw new UsageException(
                        name + " is used by " + String.join(", ", users) + ". Remove those flows first.");
            }
            return edited;
        });
        return Json.object("name", name);
    }

    /** Without the connection, its name is either a mistake or a file. */
    private List<String> users(String name, ConfigText with, ConfigText without) {
        try {
            return workspace.repointed(with, without);
        } catch (UsageException unknown) {
            Endpoint own = workspace.side(with, name, true).endpoint();
            return workspace.check(with).tasks().stream()
                    .filter(task -> task.flows().stream()
                            .anyMatch(flow -> own.equals(flow.source().endpoint())
                                    || own.equals(flow.target().endpoint())))
                    .map(Task::name)
                    .toList();
        }
    }

    /** The console's environment may have a password, which is for the addresses in its file and not for one that a page names. */
    private void requireOwnPassword(ConnectionForm form, ConfigText.@Nullable Connection saved, ConfigText text) {
        if (!form.lacksPassword() || (saved != null && !form.isMoved(saved, declared(form, text)))) {
            return;
        }
        for (String variable : connectorOf(form, text).variables()) {
            if (variable.matches(".*(PASSWORD|PWD)")
                    && Surroundings.variable(variable).isPresent()) {
                throw new UsageException(
                        "The console's " + variable
                                + " is not sent to an address that a page names. Type the password, or write the connection in the file.");
            }
        }
    }

    /** A flow may give the connection a secret of its own, which would go to the new address too. */
    private void requireNoSecretFollows(ConnectionForm form, ConfigText before, ConfigText after) {
        Set<Side> earlier = sides(before).collect(Collectors.toSet());
        Side own = workspace.side(after, form.name(), true);
        Side written = workspace.side(after, form.name(), false);
        List<Option> declared = ConnectionForm.declaredBy(workspace.connectors().find(own.endpoint()));
        sides(after)
                .filter(side -> !earlier.contains(side) && side.endpoint().equals(own.endpoint()))
                .forEach(side -> side.options().forEach((option, value) -> {
                    if (declared.stream()
                                    .anyMatch(
                                            each -> each.secret() && each.name().equals(option))
                            && !value.equals(own.options().get(option))
                            && !value.equals(written.options().get(option))) {
                        throw new UsageException("A flow in the file gives " + form.name() + " its own " + option
                                + ", which would go to the new address. Change the connection in the file.");
                    }
                }));
    }

    private Stream<Side> sides(ConfigText text) {
        return workspace.check(text).tasks().stream()
                .flatMap(task -> task.flows().stream())
                .flatMap(flow -> Stream.of(flow.source(), flow.target()));
    }

    /** A file that is not there yet is a fine target. A queue opens without reaching anything, which would prove nothing. */
    private boolean opensAsTarget(ConfigText draft, String name, Opener opener) {
        try {
            Side target = workspace.side(draft, name, false, unshown -> {});
            return !workspace.connectors().find(target.endpoint()).isQueue()
                    && opener.target(target, null).state().tables().isEmpty();
        } catch (MillraceException neither) {
            return false;
        }
    }

    private List<Option> declared(ConnectionForm form, ConfigText text) {
        return ConnectionForm.declaredBy(connectorOf(form, text));
    }

    private Connector connectorOf(ConnectionForm form, ConfigText text) {
        ConfigText.Connection saved = text.connections().get(form.name());

        return saved != null && ConnectionForm.shown(saved.url()).equals(form.url())
                ? connectorOf(form.name(), saved, text)
                : workspace.connectors().find(new Endpoint(form.url()));
    }

    private Connector connectorOf(String name, ConfigText.Connection saved, ConfigText text) {
        return workspace
                .connectors()
                .find(
                        saved.url().startsWith("${")
                                ? workspace.side(text, name, true).endpoint()
                                : new Endpoint(saved.url()));
    }

    private Object json(String name, ConfigText.Connection saved, ConfigText text) {
        Map<String, @Nullable Object> fields =
                Json.object("name", name, "url", ConnectionForm.shown(saved.url()), "version", version(saved));
        try {
            Connector connector = connectorOf(name, saved, text);
            List<Option> declared = ConnectionForm.declaredBy(connector);
            Map<String, String> options = new LinkedHashMap<>(saved.options());
            options.keySet().removeIf(option -> ConnectionForm.isSecret(option, declared));
            options.replaceAll((option, value) -> ConnectionForm.shown(value));
            fields.putAll(Json.object(
                    "connector",
                    connector.name(),
                    "queue",
                    connector.isQueue(),
                    "options",
                    options,
                    "secrets",
                    saved.options().keySet().stream()
                            .filter(option -> !options.containsKey(option))
                            .toList()));
        } catch (MillraceException mistake) {
            fields.put("error", hiding.apply(mistake.getMessage()));
        }
        return fields;
    }

    /** Salted, since the entry may have a password that could otherwise be guessed from it. */
    private String version(ConfigText.Connection saved) {
        return Digests.nameFor(salt.text() + saved);
    }
}
