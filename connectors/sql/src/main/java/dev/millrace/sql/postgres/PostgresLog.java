package dev.millrace.sql.postgres;

import dev.millrace.sdk.change.Capture;
import dev.millrace.sdk.connector.Context;
import dev.millrace.sql.jdbc.Sessions;
import dev.millrace.sql.postgres.log.LogCapture;
import java.util.Optional;

/** Joins the reading of PostgreSQL's log to this package's driver and source. */
final class PostgresLog {
    private PostgresLog() {}

    static Optional<Capture> open(PostgresDriver driver, String flow, Context context) {
        return Optional.of(new LogCapture(
                new Sessions(driver),
                new Sessions(driver.forReplication()),
                "millrace_" + flow,
                context::notice,
                source -> {
                    PostgresSource own = (PostgresSource) source;
                    return new LogCapture.Borrower(own.lockHolder(), own::adopt);
                }));
    }
}
