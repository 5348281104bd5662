package dev.millrace.sql.target;

import dev.millrace.sdk.connector.Context;
import dev.millrace.sql.difference.Reconciliation;
import dev.millrace.sql.jdbc.Session;
import dev.millrace.sql.jdbc.Sessions;
import dev.millrace.sql.state.StateDialect;
import java.util.function.Function;

/** The parts that make up one SQL target. */
public record Database(
        Sessions sessions,
        TableDialect tables,
        Function<Session, Reconciliation> reconciler,
        StateDialect state,
        Context context) {}
