package dev.millrace.app.cli;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.millrace.engine.run.TableReport;
import dev.millrace.engine.verify.Differences;
import dev.millrace.engine.verify.Finding;
import dev.millrace.engine.verify.Flaw;
import dev.millrace.engine.verify.Verdict;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A verification's result for programs. */
record JsonAudit(JsonGenerator json) {
    static void print(Audit audit, PrintWriter out) {
        try (JsonGenerator json = new JsonFactory().createGenerator(out)) {
            json.disable(JsonGenerator.Feature.AUTO_CLOSE_TARGET);
            new JsonAudit(json).write(audit);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        out.println();
    }

    private void write(Audit audit) throws IOException {
        json.writeStartObject();
        json.writeBooleanField("equal", audit.now().stream().allMatch(Verdict::isEqual));
        json.writeArrayFieldStart("tables");
        for (int index = 0; index < audit.now().size(); index++) {
            Verdict table = audit.now().get(index);
            json.writeStartObject();
            json.writeStringField("name", table.name().toString());
            write(table);
            TableReport repair = audit.repairOf(table).orElse(null);
            if (repair != null) {
                write(repair, audit.found().get(index));
            }
            json.writeEndObject();
        }
        json.writeEndArray();
        json.writeNumberField("seconds", BigDecimal.valueOf(audit.duration().toMillis(), 3));
        json.writeEndObject();
    }

    private void write(TableReport repair, Verdict before) throws IOException {
        json.writeObjectFieldStart("repair");
        json.writeNumberField("written", repair.counts().written());
        json.writeNumberField("deleted", repair.counts().deleted());
        if (repair.failure() != null) {
            write(repair.failure());
        }
        json.writeObjectFieldStart("before");
        write(before);
        json.writeEndObject();
        json.writeEndObject();
    }

    private void write(Verdict verdict) throws IOException {
        json.writeBooleanField("equal", verdict.isEqual());
        if (verdict instanceof Verdict.Failed failed) {
            write(failed.failure());
        } else if (verdict instanceof Verdict.Compared table) {
            json.writeStringField("mode", table.mode().toString());
            json.writeBooleanField("exists", table.exists());
            json.writeFieldName("missingColumns");
            json.writeArray(
                    table.missingColumns().toArray(new String[0]),
                    0,
                    table.missingColumns().size());
            write(table.rows());
        }
    }

    private void write(Throwable failure) throws IOException {
        json.writeStringField("error", Objects.requireNonNullElse(failure.getMessage(), failure.toString()));
    }

    private void write(Differences rows) throws IOException {
        json.writeNumberField("source", rows.source());
        json.writeNumberField("target", rows.target());
        for (Flaw flaw : Flaw.values()) {
            json.writeNumberField(flaw.toString(), rows.count(flaw));
        }
        json.writeNumberField("superseded", rows.superseded());
        json.writeNumberField("ignored", rows.ignored());
        json.writeBooleanField("serverHashes", rows.hashedInServers());
        write("columns", rows.columns());
        json.writeArrayFieldStart("examples");
        for (Finding example : rows.examples()) {
            write(example);
        }
        json.writeEndArray();
    }

    private void write(Finding example) throws IOException {
        json.writeStartObject();
        json.writeStringField("kind", example.flaw().toString());
        write("key", example.row());
        json.writeNumberField("rows", example.copies());
        if (!example.changes().isEmpty()) {
            json.writeObjectFieldStart("values");
            for (Finding.Change change : example.changes()) {
                json.writeObjectFieldStart(change.column());
                json.writeStringField("source", change.source());
                json.writeStringField("target", change.target());
                json.writeEndObject();
            }
            json.writeEndObject();
        }
        if (example.reason() != null) {
            json.writeStringField("reason", example.reason());
        }
        json.writeEndObject();
    }

    private void write(String name, Map<String, ? extends @Nullable Object> fields) throws IOException {
        json.writeObjectFieldStart(name);
        for (Map.Entry<String, ? extends @Nullable Object> field : fields.entrySet()) {
            json.writeObjectField(field.getKey(), field.getValue());
        }
        json.writeEndObject();
    }
}
