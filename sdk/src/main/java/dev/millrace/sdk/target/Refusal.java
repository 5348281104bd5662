package dev.millrace.sdk.target;

import dev.millrace.sdk.batch.Batch;
import dev.millrace.sdk.text.TextCodec;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A row that the target would not take.
 *
 * @param locator as the batch gave it, or -1 for a row that passed through
 * @param values the text of the row's values
 */
public record Refusal(long locator, List<@Nullable String> values, String reason) {
    /** The reason when an append meets a key that the table has with other values. */
    public static final String KEY_TAKEN =
            "the target has other values under this key, and --mode append changes no row; merge would";

    public static Refusal of(Batch batch, int row, String reason) {
        return new Refusal(batch.locator(row), TextCodec.texts(batch, row), reason);
    }
}
