package dev.millrace.engine.verify.value;

import dev.millrace.sdk.batch.Batch;
import dev.millrace.sdk.batch.Vector;
import dev.millrace.sdk.source.StoredForm;
import dev.millrace.sdk.text.TextCodec;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Text on its way into a native type. Only the target knows that {@code {a, b}} is {@code {a,b}}, so it is asked. */
record Respelling(String column, StoredForm.Speller speller) implements NormalForm {
    @Override
    public Vector apply(Vector values, Batch batch) {
        Map<String, Integer> distinct = new LinkedHashMap<>();
        int[] places = new int[values.size()];
        for (int row = 0; row < values.size(); row++) {
            String text = TextCodec.text(values, row);
            places[row] = text == null ? -1 : distinct.computeIfAbsent(text, unseen -> distinct.size());
        }
        if (distinct.isEmpty()) {
            return values;
        }
        List<StoredForm.Spelling> spellings = speller.spell(List.copyOf(distinct.keySet()));
        Vector respelled =
                new Vector(values.type(), values.size(), values.data().size());
        for (int row = 0; row < values.size(); row++) {
            StoredForm.Spelling spelling = places[row] < 0 ? null : spellings.get(places[row]);
            if (spelling == null) {
                respelled.addNull();
            } else if (spelling.refused()) {
                respelled.addNull();
                batch.reject(
                        row,
                        TextCodec.reason(column, values.bytes(), values.start(row), values.end(row), spelling.text()),
                        null);
            } else {
                respelled.data().put(spelling.text());
                respelled.endBytes();
            }
        }
        return respelled;
    }
}
