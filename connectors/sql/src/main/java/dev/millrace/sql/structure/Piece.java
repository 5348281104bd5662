package dev.millrace.sql.structure;

import dev.millrace.sdk.structure.Caveat;

/**
 * A clause or statement that a table can do without, should the database refuse it.
 *
 * @param kind as in a {@link Caveat}, as {@code name} is
 */
public record Piece(String kind, String name, String sql) {
    Caveat refused(String reason) {
        return Caveat.notCarried(kind, name, "the target refused it: " + reason);
    }
}
