package dev.millrace.agent.config;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What editors check a YAML configuration against. */
public final class JsonSchema {
    private static final Map<String, Object> SCALAR = object("type", List.of("string", "number", "boolean"));
    private static final Map<String, Object> LIST = object("type", List.of("array", "string"), "items", SCALAR);
    private static final Map<String, Object> MAP = object(
            "type", "object", "additionalProperties", object("type", List.of("string", "number", "boolean", "array")));

    private JsonSchema() {}

    /** As maps, lists, strings and booleans. */
    public static Map<String, Object> describe() {
        Map<String, Object> connection = closed(object(Ends.URL, object("type", "string"), Ends.OPTIONS, MAP));
        Map<String, Object> top = object(
                Configuration.CONNECTIONS,
                        object(
                                "description",
                                "Endpoints by name.",
                                "type",
                                "object",
                                "additionalProperties",
                                object("anyOf", List.of(object("type", "string"), connection))),
                Configuration.STATE,
                        object("description", "The database for the state of brokers and handlers.", "type", "string"));
        Configuration.GROUPS.forEach(group ->
                top.put(group, object("type", "object", "additionalProperties", object("$ref", "#/definitions/task"))));
        Map<String, Object> table = object(TaskReader.TABLE_NAME, object("type", "string"));
        Map<String, Object> task = object();
        for (Key key : Key.values()) {
            task.put(key.toString(), property(key));
            if (key.suitsATable()) {
                table.put(key.toString(), object("$ref", "#/definitions/task/properties/" + key));
            }
        }
        Map<String, Object> schema =
                object("$schema", "http://json-schema.org/draft-07/schema#", "title", "Millrace agent");
        schema.putAll(closed(top));
        schema.put("definitions", object("task", closed(task), "table", closed(table)));
        return schema;
    }

    private static Map<String, Object> property(Key key) {
        Map<String, Object> property = object("description", key.help);
        property.putAll(
                switch (key.form) {
                    case TEXT -> key.choices.isEmpty() ? SCALAR : object("enum", List.of(key.choices.split("\\|")));
                    case FLAG -> object("type", List.of("boolean", "string"));
                    case NUMBER -> object("type", List.of("integer", "string"));
                    case LIST -> LIST;
                    case MAP -> MAP;
                    case TABLES ->
                        object(
                                "type",
                                List.of("array", "string"),
                                "items",
                                object("anyOf", List.of(SCALAR, object("$ref", "#/definitions/table"))));
                });
        return property;
    }

    private static Map<String, Object> closed(Map<String, Object> properties) {
        return object("type", "object", "additionalProperties", false, "properties", properties);
    }

    private static Map<String, Object> object(Object... namesAndValues) {
        Map<String, Object> object = new LinkedHashMap<>();
        for (int index = 0; index < namesAndValues.length; index += 2) {
            object.put((String) namesAndValues[index], namesAndValues[index + 1]);
        }
        return object;
    }
}
