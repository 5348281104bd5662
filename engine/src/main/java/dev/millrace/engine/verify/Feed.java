package dev.millrace.engine.verify;

import dev.millrace.engine.move.Conversion;
import dev.millrace.engine.verify.value.NormalForm;
import dev.millrace.sdk.batch.Batch;
import dev.millrace.sdk.batch.Vector;
import dev.millrace.sdk.source.Scan;
import java.util.Arrays;
import java.util.List;

/**
 * One end's rows of a table, on their way to a form in which they can be compared. Threads may share it.
 *
 * @param forms one for each column of the layout
 * @param carried the scan's columns that go with each row as they were read, and are not compared
 */
record Feed(
        boolean isTarget,
        Layout layout,
        Readers readers,
        Scan scan,
        Conversion conversion,
        List<NormalForm> forms,
        List<Integer> carried) {
    Encoder encode(Batch batch) {
        Batch converted = conversion.convert(batch);
        Vector[] normal = new Vector[forms.size()];
        Arrays.setAll(normal, column -> forms.get(column).apply(converted.column(column), batch));
        return new Encoder(this, batch, normal);
    }
}
