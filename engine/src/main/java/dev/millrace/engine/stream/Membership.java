package dev.millrace.engine.stream;

import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.state.Published;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What says that a table is in step with its flow's {@link Bookmark}. It is stored as the table's position.
 *
 * @param lineage the bookmark's, when the table was loaded
 * @param shape as the source's capture gave it
 */
public record Membership(String lineage, String shape) {
    private static final String FORMAT = "stream1";
    private static final String OUTDATED = "outdated";

    /** Empty if the table is not in step with any. */
    public static Optional<Membership> of(@Nullable Published last) {
        String[] parts = last == null ? new String[] {""} : last.position().split(";", 3);
        if (parts[0].startsWith("stream") && !parts[0].equals(FORMAT)) {
            throw new MillraceException("The flow's position was stored by a newer Millrace. Upgrade Millrace.");
        }
        return parts[0].equals(FORMAT) ? Optional.of(new Membership(parts[1], parts[2])) : Optional.empty();
    }

    /** For a table that still takes changes, but is to be loaded again. */
    static Membership outdated(String lineage) {
        return new Membership(lineage, OUTDATED);
    }

    boolean isOutdated() {
        return shape.equals(OUTDATED);
    }

    public String position() {
        return String.join(";", FORMAT, lineage, shape);
    }
}
