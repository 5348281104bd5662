package dev.millrace.engine.verify.value;

import dev.millrace.sdk.batch.Batch;
import dev.millrace.sdk.batch.ByteSink;
import dev.millrace.sdk.batch.Vector;
import dev.millrace.sdk.schema.DataType;
import dev.millrace.sdk.text.Ascii;

/**
 * Decimals as a column keeps them. None keeps the sign of a zero.
 *
 * @param scale the places that it pads to, or {@link DataType#ANY}
 * @param asWritten whether it keeps the zeros that a value ends in, so that 1.5 and 1.50 are two values
 */
record Decimals(int scale, boolean asWritten) implements NormalForm {
    @Override
    public Vector apply(Vector values, Batch batch) {
        return scale > 0 && isPadded(values)
                ? values
                : NormalForm.eachValue(this::rewrite).apply(values, batch);
    }

    /** Values from a column with this scale need no copy. */
    private boolean isPadded(Vector values) {
        byte[] text = values.bytes();
        for (int row = 0; row < values.size(); row++) {
            int from = values.start(row);
            int to = values.end(row);
            if (from < to
                    && (to - scale - 1 <= from || text[to - scale - 1] != '.' || isNegativeZero(text, from, to))) {
                return false;
            }
        }
        return true;
    }

    private void rewrite(byte[] text, int from, int to, ByteSink out) {
        int start = isNegativeZero(text, from, to) ? from + 1 : from;
        if (asWritten || !Ascii.isDigit(text[to - 1])) {
            out.put(text, start, to);
            return;
        }
        int point = Ascii.find(text, start, to, '.', '.');
        int end = to;
        while (end > point && (text[end - 1] == '0' || text[end - 1] == '.')) {
            end--;
        }
        out.put(text, start, end);
        if (end == point && scale > 0) {
            out.put('.');
        }
        for (int places = Math.max(0, end - point - 1); places < scale; places++) {
            out.put('0');
        }
    }

    private static boolean isNegativeZero(byte[] text, int from, int to) {
        int at = from + 1;
        while (at < to && (text[at] == '0' || text[at] == '.')) {
            at++;
        }
        return at == to && text[from] == '-';
    }
}
