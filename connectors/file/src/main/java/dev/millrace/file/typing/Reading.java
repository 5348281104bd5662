package dev.millrace.file.typing;

import dev.millrace.sdk.schema.DataType;
import dev.millrace.sdk.schema.Typing;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a column's values are best understood.
 *
 * @param notation how they are written, or null for the standard spelling
 * @param rivals if the column is text only because its values leave the notation open, the ones that would fit
 * @param pointInDoubt whether {@code 1.234} might mean 1234 here
 */
public record Reading(
        DataType type, Typing typing, @Nullable Notation notation, List<Notation> rivals, boolean pointInDoubt) {}
