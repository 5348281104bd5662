package dev.millrace.file.typing;

import dev.millrace.sdk.schema.Kind;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is known beforehand about how a file spells its values.
 *
 * @param numbers the notation that the user chose, if any
 * @param dates the notation that the user chose, if any
 * @param zone where timestamps without a zone belong
 * @param standard whether the file is known to use no notation besides the chosen ones
 */
public record Conventions(
        @Nullable NumberNotation numbers,
        @Nullable DateNotation dates,
        @Nullable ZoneId zone,
        boolean standard) {
    public static final Conventions NONE = new Conventions(null, null, null, false);

    public Conventions asStandard() {
        return new Conventions(numbers, dates, zone, true);
    }

    /** The notations that a column may turn out to have. */
    List<Notation> notations() {
        List<Notation> notations = new ArrayList<>();
        addChosenOrAll(numbers, NumberNotation.values(), notations);
        addChosenOrAll(dates, DateNotation.values(), notations);
        return notations;
    }

    private void addChosenOrAll(@Nullable Notation chosen, Notation[] all, List<Notation> notations) {
        if (chosen != null) {
            notations.add(chosen);
        } else if (!standard) {
            Collections.addAll(notations, all);
        }
    }

    public boolean isChosen(Notation notation) {
        return notation == numbers || notation == dates;
    }

    /** The chosen notation for values of one kind. */
    @Nullable
    Notation chosenFor(Kind kind) {
        if (numbers != null && numbers.appliesTo(kind)) {
            return numbers;
        }
        return dates != null && dates.appliesTo(kind) ? dates : null;
    }
}
