package dev.millrace.engine.verify;

import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.Kind;
import dev.millrace.sdk.schema.Typing;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Cuts long values short for a report. */
final class Excerpts {
    private static final int LENGTH = 80;
    private static final int LEAD = 20;

    private Excerpts() {}

    static @Nullable String start(Column column, @Nullable String value) {
        return from(0, plain(column, value));
    }

    /** Both values, from a little before the first character in which they differ. */
    static Finding.Change change(Column column, @Nullable String source, @Nullable String target) {
        String wanted = plain(column, source);
        String held = plain(column, target);
        return Objects.equals(wanted, held)
                ? change(column.name(), source, target)
                : change(column.name(), wanted, held);
    }

    private static Finding.Change change(String column, @Nullable String source, @Nullable String target) {
        int common = source == null || target == null ? 0 : Arrays.mismatch(source.toCharArray(), target.toCharArray());
        int start = common < LENGTH - LEAD ? 0 : common - LEAD;
        return new Finding.Change(column, from(start, source), from(start, target));
    }

    /** Where a column may hold any type, its native values are literals, whose quotes are seldom of interest. */
    private static @Nullable String plain(Column column, @Nullable String value) {
        boolean literal = column.type().kind() == Kind.NATIVE && column.typing() != Typing.DECLARED;
        return literal && value != null && value.matches("(?s)'.*'") ? value.substring(1, value.length() - 1) : value;
    }

    private static @Nullable String from(int start, @Nullable String value) {
        if (value == null) {
            return null;
        }
        int end = Math.min(value.length(), start + LENGTH);
        return (start > 0 ? "..." : "")
                + value.substring(whole(value, start), whole(value, end))
                + (end < value.length() ? "..." : "");
    }

    /** Moves an index out of the middle of a character. */
    private static int whole(String value, int index) {
        return index < value.length() && Character.isLowSurrogate(value.charAt(index)) ? index - 1 : index;
    }
}
