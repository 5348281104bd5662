package dev.millrace.engine.preview;

import dev.millrace.engine.flow.Mapping;
import dev.millrace.engine.flow.Pick;
import dev.millrace.engine.move.Conversion;
import dev.millrace.engine.move.Enough;
import dev.millrace.engine.plan.ColumnChoices;
import dev.millrace.engine.plan.ColumnPlan;
import dev.millrace.engine.plan.TablePicker;
import dev.millrace.sdk.batch.Batch;
import dev.millrace.sdk.batch.RawRecord;
import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.source.Scan;
import dev.millrace.sdk.source.ScanRequest;
import dev.millrace.sdk.source.SchemaChangedException;
import dev.millrace.sdk.source.Selection;
import dev.millrace.sdk.source.Source;
import dev.millrace.sdk.state.Reject;
import dev.millrace.sdk.text.TextCodec;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The first rows of one table.
 *
 * @param rows the text of each value, with null for NULL
 * @param problems why rows among the first would be rejected
 * @param detected the options that the source worked out
 */
public record Preview(
        TableName table,
        List<Column> columns,
        List<List<@Nullable String>> rows,
        List<String> problems,
        Map<String, String> detected) {

    /** Reads up to {@code limit} rows of each table that is picked. */
    public static List<Preview> of(Source source, Pick pick, Mapping mapping, int limit, Consumer<String> notices) {
        ColumnChoices choices = new ColumnChoices(pick, mapping, List.of());
        List<Selection> selections = TablePicker.pick(source, pick, "", notices);
        choices.requireAllUsed(selections.stream()
                .map(selection -> source.describe(selection, choices.hints(Optional.empty())))
                .toList());
        List<Preview> previews = new ArrayList<>();
        for (Selection selection : selections) {
            if (source.describe(selection).columns().isEmpty()) {
                continue;
            }
            try {
                previews.add(read(source, selection, choices, limit, true));
            } catch (SchemaChangedException outgrown) {
                previews.add(read(source, selection, choices, limit, false));
            }
        }
        return previews;
    }

    private static Preview read(
            Source source, Selection selection, ColumnChoices choices, int limit, boolean guessing) {
        List<ColumnPlan> plans = choices.of(source.describe(selection)).stream()
                .map(choice -> ColumnPlan.unconstrained(choice, source.traits().system(), guessing))
                .toList();
        Preview preview = new Preview(
                selection.table(),
                plans.stream().map(ColumnPlan::written).toList(),
                new ArrayList<>(),
                new ArrayList<>(),
                source.detected(selection));
        Conversion conversion = new Conversion(plans, List.of());
        Scan scan = source.scan(
                new ScanRequest(selection, plans.stream().map(ColumnPlan::read).toList()));
        try {
            scan.splits().forEach(split -> scan.read(split, rows -> preview.add((Batch) rows, conversion, limit)));
        } catch (Enough expected) {
            // The rest of the table is not wanted.
        }
        return preview;
    }

    private void add(Batch batch, Conversion conversion, int limit) {
        Batch converted = conversion.convert(batch);
        for (int row = 0; row < batch.size(); row++) {
            if (rows.size() + problems.size() == limit) {
                throw new Enough();
            }
            Batch.Rejection rejection = batch.rejections().get(row);
            if (rejection == null) {
                rows.add(TextCodec.texts(converted, row));
            } else {
                RawRecord record = rejection.record();
                problems.add(
                        record == null
                                ? rejection.reason()
                                : new Reject(record, null, rejection.reason(), "").toString());
            }
        }
    }
}
