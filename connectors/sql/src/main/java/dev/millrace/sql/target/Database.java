package dev.millrace.sql.target;

import dev.millrace.sdk.connector.Context;
import dev.millrace.sql.difference.DifferenceDialect;
import dev.millrace.sql.jdbc.Sessions;
import dev.millrace.sql.state.StateDialect;

/** The parts that make up one SQL target. */
public record Database(
        Sessions sessions, TableDialect tables, DifferenceDialect differences, StateDialect state, Context context) {}
