package dev.millrace.app.cli;

import dev.millrace.engine.flow.Side;

/** Words for a command that the user may paste. */
final class Shell {
    private Shell() {}

    static String quote(String word) {
        return word.matches("[\\w@%+=:,./-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
    }

    /** An endpoint without its password. */
    static String quote(Side side) {
        return quote(side.toString().replace(":***@", "@"));
    }
}
