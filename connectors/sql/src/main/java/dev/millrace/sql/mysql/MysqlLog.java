package dev.millrace.sql.mysql;

import dev.millrace.sdk.change.Capture;
import dev.millrace.sdk.connector.Context;
import dev.millrace.sql.mysql.binlog.BinlogCapture;
import dev.millrace.sql.mysql.read.ZeroDates;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

final class MysqlLog {
    private static final String SILENCE_MILLIS = "30000";

    private MysqlLog() {}

    static Optional<Capture> open(MysqlUrl url, Optional<String> password, ZeroDates zeroDates, Context context) {
        // The log has a heartbeat each second and questions are short, so a long silence means that the server is gone.
        Map<String, String> parameters = new HashMap<>(url.parameters());
        parameters.putIfAbsent("socketTimeout", SILENCE_MILLIS);
        MysqlUrl impatient = new MysqlUrl(url.host(), url.port(), url.database(), parameters);
        return Optional.of(new BinlogCapture(
                new MysqlDriver(impatient, password, false),
                source -> ((MysqlSource) source).snapshot(),
                zeroDates,
                context));
    }
}
