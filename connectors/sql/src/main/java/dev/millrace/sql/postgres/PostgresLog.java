package dev.millrace.sql.postgres;

import dev.millrace.sdk.change.Capture;
import dev.millrace.sdk.connector.Context;
import java.util.Optional;

final class PostgresLog {
    private PostgresLog() {}

    static Optional<Capture> open(PostgresDriver driver, String flow, Context context) {
        return Optional.empty();
    }
}
