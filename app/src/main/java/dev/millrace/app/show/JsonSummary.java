package dev.millrace.app.show;

import dev.millrace.engine.run.Caveats;
import dev.millrace.engine.run.Outlook;
import dev.millrace.engine.run.Report;
import dev.millrace.engine.run.TableReport;
import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.state.Counts;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A run's result for programs. */
public final class JsonSummary {
    private JsonSummary() {}

    public static Object of(Report report, @Nullable String job) {
        Map<String, @Nullable Object> fields = Json.object(
                "tables", report.tables().stream().map(JsonSummary::of).toList());
        add(report.caveats(), fields);
        Optional.ofNullable(job).ifPresent(id -> fields.put("job", id));
        fields.put("seconds", Json.seconds(report.duration()));
        return fields;
    }

    public static Object of(Outlook outlook) {
        Map<String, @Nullable Object> fields =
                Json.object("tables", tables(outlook), "statements", outlook.statements());
        add(outlook.caveats(), fields);
        fields.putAll(Json.object(
                "warnings",
                outlook.warnings(),
                "problems",
                outlook.problems().stream().map(MillraceException::describe).toList()));
        return fields;
    }

    public static List<?> tables(Outlook outlook) {
        return outlook.tables().stream()
                .map(table -> Json.object(
                        "name",
                        table.name(),
                        "source",
                        table.source(),
                        "action",
                        table.action(),
                        "mode",
                        table.mode(),
                        "key",
                        table.key(),
                        "estimatedRows",
                        table.estimatedRows()))
                .toList();
    }

    public static Map<String, @Nullable Object> of(Counts counts) {
        return Json.object(
                "read",
                counts.read(),
                "written",
                counts.written(),
                "deleted",
                counts.deleted(),
                "skipped",
                counts.skipped(),
                "rejected",
                counts.rejected());
    }

    private static Object of(TableReport table) {
        Map<String, @Nullable Object> fields = Json.object("name", table.name());
        fields.putAll(of(table.counts()));
        Optional.ofNullable(table.failure())
                .ifPresent(failure ->
                        fields.put("error", Objects.requireNonNullElse(failure.getMessage(), "interrupted")));
        return fields;
    }

    private static void add(Caveats caveats, Map<String, @Nullable Object> fields) {
        List<?> items = CaveatList.items(caveats).stream()
                .map(item -> Json.object(
                        "fate",
                        item.caveat().fate().name().toLowerCase(Locale.ROOT).replace('_', ' '),
                        "kind",
                        item.caveat().kind(),
                        "table",
                        item.table(),
                        "name",
                        item.caveat().name(),
                        "reason",
                        item.caveat().reason()))
                .toList();
        if (!items.isEmpty()) {
            fields.put("caveats", items);
        }
    }
}
