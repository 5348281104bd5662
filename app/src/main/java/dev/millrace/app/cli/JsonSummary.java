package dev.millrace.app.cli;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.millrace.engine.run.Report;
import dev.millrace.engine.run.TableReport;
import dev.millrace.sdk.state.Counts;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.Objects;

/** A run's result for programs. */
final class JsonSummary {
    private JsonSummary() {}

    static void print(Report report, PrintWriter out) {
        try (JsonGenerator json =
                new JsonFactory().createGenerator(out).disable(JsonGenerator.Feature.AUTO_CLOSE_TARGET)) {
            json.writeStartObject();
            json.writeArrayFieldStart("tables");
            for (TableReport table : report.tables()) {
                Counts counts = table.counts();
                json.writeStartObject();
                json.writeStringField("name", table.name().toString());
                json.writeNumberField("read", counts.read());
                json.writeNumberField("written", counts.written());
                json.writeNumberField("deleted", counts.deleted());
                json.writeNumberField("skipped", counts.skipped());
                json.writeNumberField("rejected", counts.rejected());
                if (table.failure() != null) {
                    json.writeStringField(
                            "error", Objects.requireNonNullElse(table.failure().getMessage(), "interrupted"));
                }
                json.writeEndObject();
            }
            json.writeEndArray();
            json.writeNumberField(
                    "seconds", BigDecimal.valueOf(report.duration().toMillis(), 3));
            json.writeEndObject();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        out.println();
    }
}
