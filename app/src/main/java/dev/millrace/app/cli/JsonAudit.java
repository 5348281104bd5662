package dev.millrace.app.cli;

import dev.millrace.app.show.Json;
import dev.millrace.engine.run.TableReport;
import dev.millrace.engine.verify.Differences;
import dev.millrace.engine.verify.Finding;
import dev.millrace.engine.verify.Flaw;
import dev.millrace.engine.verify.Verdict;
import dev.millrace.sdk.error.MillraceException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A verification's result for programs. */
final class JsonAudit {
    private JsonAudit() {}

    static Object of(Audit audit) {
        List<Object> tables = new ArrayList<>();
        for (int index = 0; index < audit.now().size(); index++) {
            Verdict table = audit.now().get(index);
            Verdict before = audit.found().get(index);
            Map<String, @Nullable Object> fields = Json.object("name", table.name());
            fields.putAll(of(table));
            audit.repairOf(table).ifPresent(repair -> fields.put("repair", of(repair, before)));
            tables.add(fields);
        }
        return Json.object(
                "equal",
                audit.now().stream().allMatch(Verdict::isEqual),
                "tables",
                tables,
                "seconds",
                Json.seconds(audit.duration()));
    }

    private static Object of(TableReport repair, Verdict before) {
        Map<String, @Nullable Object> fields = Json.object(
                "written", repair.counts().written(), "deleted", repair.counts().deleted());
        Optional.ofNullable(repair.failure())
                .ifPresent(failure -> fields.put("error", MillraceException.describe(failure)));
        fields.put("before", of(before));
        return fields;
    }

    private static Map<String, @Nullable Object> of(Verdict verdict) {
        if (!(verdict instanceof Verdict.Compared table)) {
            return Json.object(
                    "equal", false, "error", MillraceException.describe(((Verdict.Failed) verdict).failure()));
        }
        Differences rows = table.rows();
        Map<String, @Nullable Object> fields = Json.object(
                "equal",
                table.isEqual(),
                "mode",
                table.mode(),
                "exists",
                table.exists(),
                "missingColumns",
                table.missingColumns(),
                "source",
                rows.source(),
                "target",
                rows.target());
        Stream.of(Flaw.values()).forEach(flaw -> fields.put(flaw.toString(), rows.count(flaw)));
        fields.putAll(Json.object(
                "superseded",
                rows.superseded(),
                "ignored",
                rows.ignored(),
                "serverHashes",
                rows.hashedInServers(),
                "columns",
                rows.columns(),
                "examples",
                rows.examples().stream().map(JsonAudit::of).toList()));
        return fields;
    }

    private static Object of(Finding example) {
        Map<String, @Nullable Object> fields =
                Json.object("kind", example.flaw(), "key", example.row(), "rows", example.copies());
        Map<String, Object> values = new LinkedHashMap<>();
        example.changes()
                .forEach(change ->
                        values.put(change.column(), Json.object("source", change.source(), "target", change.target())));
        if (!values.isEmpty()) {
            fields.put("values", values);
        }
        Optional.ofNullable(example.reason()).ifPresent(reason -> fields.put("reason", reason));
        return fields;
    }
}
