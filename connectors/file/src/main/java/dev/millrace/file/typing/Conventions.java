package dev.millrace.file.typing;

import dev.millrace.sdk.schema.Kind;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is known beforehand about how a column's values are spelled.
 *
 * @param chosen the notations that the user chose, at most one for each kind of value
 * @param own the one that the user chose for this very column, which says what its values are
 * @param nulls the words that stand for NULL
 * @param zone where timestamps without a zone belong
 * @param standard whether the file is known to use no notation besides the chosen ones
 * @param markInDoubt whether the user says that the decimal mark is not known
 */
public record Conventions(
        List<Notation> chosen,
        @Nullable Notation own,
        List<String> nulls,
        @Nullable ZoneId zone,
        boolean standard,
        boolean markInDoubt) {
    public static final Conventions NONE = new Conventions(List.of(), null, List.of(), null, false, false);

    public Conventions asStandard() {
        return new Conventions(chosen, own, nulls, zone, true, markInDoubt);
    }

    /** The notations that a column may turn out to have. */
    List<Notation> notations() {
        List<Notation> notations = new ArrayList<>(chosen);
        if (!standard && own == null && chosenFor(Kind.DECIMAL) == null) {
            Collections.addAll(notations, NumberNotation.values());
        }
        if (!standard && own == null && chosenFor(Kind.DATE) == null) {
            Collections.addAll(notations, DateNotation.values());
        }
        return notations;
    }

    public boolean isChosen(Notation notation) {
        return chosen.contains(notation);
    }

    /** The chosen notation for values of one kind. */
    @Nullable
    Notation chosenFor(Kind kind) {
        for (Notation notation : chosen) {
            if (notation.appliesTo(kind)) {
                return notation;
            }
        }
        return null;
    }
}
