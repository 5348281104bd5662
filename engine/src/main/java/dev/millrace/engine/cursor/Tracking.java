package dev.millrace.engine.cursor;

import static java.util.stream.Collectors.joining;

import dev.millrace.engine.plan.TablePlan;
import dev.millrace.sdk.error.UsageException;
import dev.millrace.sdk.internal.Digests;
import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.source.CursorColumn;
import dev.millrace.sdk.source.CursorScale;
import dev.millrace.sdk.source.Source;
import dev.millrace.sdk.state.Mode;
import dev.millrace.sdk.state.Published;
import java.util.HexFormat;
import java.util.Optional;

/**
 * One table with its cursor.
 *
 * @param field the cursor as the source described it
 * @param shape a digest of the source's columns and of which are copied
 */
record Tracking(TablePlan plan, Column field, CursorColumn column, String shape) {
    /** How many rows back from a position to look for one that has slipped in behind it. */
    static final int RECENT_ROWS = 2000;

    /** Follows a field of a table, or refuses a source that cannot. */
    static Tracking of(Source source, TablePlan plan, Column field) {
        CursorColumn column = source.cursor(plan.selection(), field)
                .orElseThrow(() ->
                        new UsageException("--cursor needs a source that can be asked for its changed rows, such as a"
                                + " database. Leave it out: --mode merge and --mode append write only what is new."));
        String columns = plan.columns().stream()
                .map(plan::original)
                .map(each -> each.name() + " "
                        + (each.nativeType() == null
                                ? each.type()
                                : each.nativeType().declaration()))
                .collect(joining("\n", column.version(), ""));
        return new Tracking(plan, field, column, HexFormat.of().toHexDigits((int) Digests.numberFor(columns)));
    }

    TableName name() {
        return plan.name();
    }

    /** Where the last run left the table; empty if that says nothing about the table as it is now. */
    Optional<Standing> standing(Published last, Mode mode) {

        Position position = Position.parse(last.position());
        if (position.isSetByHand() && !position.fits(column.scale())) {
            throw new UsageException(
                    "The position of " + plan.name() + ", " + position.value() + ", is no value of " + field.name()
                            + ". Set "
                            + (column.scale() == CursorScale.NUMBER
                                    ? "a number"
                                    : column.scale() == CursorScale.INSTANT ? "a time" : "a time without a zone")
                            + " with millrace state set, or start again with --full-refresh.");
        }
        boolean reshaped =
                plan.changesColumns() || !shape.equals(position.notes().get(Position.Note.SHAPE));
        boolean holds = position.isSetByHand()
                || (wasLoadedBy(last) && position.fits(column.scale()) && (mode == Mode.APPEND || !reshaped));
        return holds ? Optional.of(Standing.of(position, column.scale(), mode)) : Optional.empty();
    }

    /** Whether the target's table is the one that a load went to.  */
    boolean wasLoadedBy(Published last) {
        return plan.existing() != null && plan.existing().identity().equals(last.identity());
    }

    String text(Standing standing) {
        return standing.position(column.scale(), shape).toString();
    }
}
