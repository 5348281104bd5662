package dev.millrace.app.show;

import dev.millrace.app.terminal.Terminal;
import dev.millrace.app.terminal.TextTable;
import dev.millrace.sdk.connector.Connector;
import dev.millrace.sdk.connector.Method;
import dev.millrace.sdk.connector.Option;
import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.Table;
import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a connector declares about itself, and its tables. */
public final class ConnectorManual {
    private ConnectorManual() {}

    public static void print(Connector connector, PrintWriter out) {
        out.println(Terminal.printable("Connector " + connector.name() + ": " + connector.form()));
        if (!connector.sourceOptions().isEmpty() || !connector.targetOptions().isEmpty()) {
            TextTable options = new TextTable(List.of("option", "help"));
            connector.sourceOptions().forEach(option -> options.add(row("--from ", option)));
            connector.targetOptions().forEach(option -> options.add(row("--to ", option)));
            out.println();
            options.print(out);
        }
        out.println();
        printMethods(connector, out);
    }

    public static void printMethods(Connector connector, PrintWriter out) {
        if (connector.methods().isEmpty()) {
            out.println("The " + connector.name() + " connector has no methods.");
            return;
        }
        TextTable text = new TextTable(List.of("method", "help"));
        for (Method method : connector.methods()) {
            text.add(List.of(
                    method.name(), (method.kind() == Method.Kind.OPERATION ? "An operation. " : "") + method.help()));
            method.parameters().forEach(parameter -> text.add(row("  ", parameter)));
        }
        text.print(out);
    }

    public static Map<String, @Nullable Object> json(Connector connector) {
        return Json.object(
                "name",
                connector.name(),
                "endpoint",
                connector.form(),
                "from",
                json(connector.sourceOptions()),
                "to",
                json(connector.targetOptions()),
                "methods",
                connector.methods().stream()
                        .map(method -> Json.object(
                                "name",
                                method.name(),
                                "kind",
                                method.kind(),
                                "help",
                                method.help(),
                                "parameters",
                                json(method.parameters())))
                        .toList());
    }

    private static List<?> json(List<Option> options) {
        return options.stream()
                .map(option -> Json.object(
                        "name",
                        option.name(),
                        "type",
                        type(option).toLowerCase(Locale.ROOT),
                        "label",
                        option.label(),
                        "help",
                        option.help(),
                        "required",
                        option.required(),
                        "secret",
                        option.secret(),
                        "default",
                        option.defaultValue()))
                .toList();
    }

    private static String type(Option option) {
        return option.type().name();
    }

    private static List<String> row(String prefix, Option option) {
        return List.of(prefix + option.name() + "=" + type(option), help(option));
    }

    public static String help(Option option) {
        return option.help()
                + (option.required()
                        ? " Required."
                        : option.defaultValue() == null || option.defaultValue().isEmpty()
                                ? ""
                                : " Default: " + option.defaultValue() + ".");
    }

    public static Map<String, @Nullable Object> json(Table table) {
        return Json.object(
                "name",
                table.name(),
                "key",
                table.key(),
                "columns",
                table.columns().stream().map(ConnectorManual::json).toList());
    }

    private static Object json(Column column) {
        return Json.object(
                "name",
                column.name(),
                "type",
                column.type(),
                "declared",
                column.nativeType() == null ? null : column.nativeType().declaration(),
                "nullable",
                column.nullable(),
                "generated",
                column.generated());
    }
}
