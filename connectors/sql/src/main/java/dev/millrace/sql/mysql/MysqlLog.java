package dev.millrace.sql.mysql;

import dev.millrace.sdk.change.Capture;
import dev.millrace.sdk.connector.Context;
import dev.millrace.sql.mysql.binlog.BinlogCapture;
import dev.millrace.sql.mysql.read.ZeroDates;
import java.util.Optional;

final class MysqlLog {
    private MysqlLog() {}

    static Optional<Capture> open(
            MysqlUrl url, Optional<String> password, ZeroDates zeroDates, String flow, Context context) {
        return Optional.of(new BinlogCapture(
                new MysqlDriver(url, password, false),
                source -> ((MysqlSource) source).snapshot(),
                zeroDates,
                context));
    }
}
