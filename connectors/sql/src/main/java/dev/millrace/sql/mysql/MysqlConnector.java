package dev.millrace.sql.mysql;

import dev.millrace.sdk.change.Capture;
import dev.millrace.sdk.change.Mechanism;
import dev.millrace.sdk.connector.Connector;
import dev.millrace.sdk.connector.Context;
import dev.millrace.sdk.connector.Endpoint;
import dev.millrace.sdk.connector.Method;
import dev.millrace.sdk.connector.Option;
import dev.millrace.sdk.connector.Options;
import dev.millrace.sdk.connector.Surroundings;
import dev.millrace.sdk.source.Queries;
import dev.millrace.sdk.source.Source;
import dev.millrace.sdk.target.Target;
import dev.millrace.sql.difference.Reconciler;
import dev.millrace.sql.history.HistoryCapture;
import dev.millrace.sql.jdbc.Sessions;
import dev.millrace.sql.jdbc.Spares;
import dev.millrace.sql.jdbc.SqlMethods;
import dev.millrace.sql.mysql.catalog.MysqlType;
import dev.millrace.sql.mysql.catalog.Server;
import dev.millrace.sql.mysql.history.MysqlHistory;
import dev.millrace.sql.mysql.read.ZeroDates;
import dev.millrace.sql.poll.SqlQueries;
import dev.millrace.sql.target.Database;
import dev.millrace.sql.target.SqlTarget;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** MySQL 8 and MariaDB 10.6, and later. */
public final class MysqlConnector implements Connector {
    private static final Option PASSWORD = new Option(
            "password", Option.Type.TEXT, "Password", "Instead of one in the URL or MYSQL_PWD.", false, true, null);
    private static final Option NEVER_TRUNCATED = Option.of(
            "never-truncated",
            Option.Type.BOOLEAN,
            "Never truncated",
            "Promises that no table is truncated, which lets --changes triggers do without the PROCESS privilege.",
            "false");
    private static final Option ZERO_DATES = Option.of(
            "zero-dates",
            Option.Type.TEXT,
            "Zero dates",
            "What becomes of 0000-00-00 where the target cannot hold it: reject, null, or text for its whole column.",
            "reject");

    private final Spares spares = new Spares();

    @Override
    public String name() {
        return MysqlType.SYSTEM;
    }

    @Override
    public String form() {
        return MysqlUrl.FORM;
    }

    @Override
    public boolean handles(Endpoint endpoint) {
        return endpoint.scheme().equals("mysql") || endpoint.scheme().equals("mariadb");
    }

    @Override
    public Set<String> variables() {
        return MysqlUrl.VARIABLES.keySet();
    }

    @Override
    public String identify(Endpoint endpoint) {
        return MysqlUrl.parse(endpoint, Surroundings.current().variables()).toString();
    }

    @Override
    public void preload() {
        MysqlDriver.preload();
    }

    @Override
    public List<Option> sourceOptions() {
        return List.of(PASSWORD, ZERO_DATES, NEVER_TRUNCATED);
    }

    @Override
    public List<Option> targetOptions() {
        return List.of(PASSWORD);
    }

    @Override
    public Source openSource(Endpoint endpoint, Options options, Context context) {
        return new MysqlSource(sessions(endpoint, options, false), zeroDates(options), context);
    }

    /** Its reader connects now, since writers wait while it freezes. */
    @Override
    public Source joinSource(Endpoint endpoint, Options options, Context context, String source) {
        return sessions(endpoint, options, false)
                .handTo(own -> own.with(reader -> new MysqlSource(own, zeroDates(options), context)));
    }

    private static ZeroDates zeroDates(Options options) {
        String policy = options.text(ZERO_DATES).orElseThrow();
        return Stream.of(ZeroDates.values())
                .filter(each -> each.name().equalsIgnoreCase(policy))
                .findFirst()
                .orElseThrow(() -> ZERO_DATES.invalid(policy, "reject, null or text"));
    }

    @Override
    public Optional<Capture> openCapture(
            Endpoint endpoint, Options options, Context context, Mechanism mechanism, String flow) {
        return switch (mechanism) {
            case LOG ->
                MysqlLog.open(
                        MysqlUrl.parse(endpoint, Surroundings.current().variables()),
                        options.text(PASSWORD),
                        zeroDates(options),
                        context);
            case TRIGGERS ->
                Optional.of(new HistoryCapture(
                        sessions(endpoint, options, true),
                        new MysqlHistory(
                                zeroDates(options),
                                options.flag(NEVER_TRUNCATED).orElseThrow(),
                                context,
                                session -> NamedLocks.take(session, "'triggers'")),
                        flow));
        };
    }

    @Override
    public String testConnection(Endpoint endpoint, Options options, Context context) {
        return sql().ask(endpoint, options, MysqlMethods.IDENTITY);
    }

    @Override
    public List<Method> methods() {
        return MysqlMethods.of(sql());
    }

    @Override
    public Optional<Queries> openQueries(Endpoint endpoint, Options options, Context context) {
        Sessions sessions = spares.pool("poll", endpoint, options, driver(endpoint, options, false));
        Server server = sessions.handTo(own -> own.with(Server::of));
        return Optional.of(new SqlQueries(sessions, new MysqlQueries(server, new MysqlActivity(sessions, server))));
    }

    @Override
    public Target openTarget(Endpoint endpoint, Options options, Context context) {
        Sessions sessions = spares.pool("write", endpoint, options, driver(endpoint, options, true));
        Server server = sessions.handTo(own -> own.with(Server::of));
        return new SqlTarget(new Database(
                sessions,
                new MysqlTables(server, sessions, context),
                Reconciler.using(new MysqlDifferences(server), context),
                new MysqlState(server),
                context));
    }

    private static SqlMethods sql() {
        return new SqlMethods((endpoint, options) -> sessions(endpoint, options, false));
    }

    private static Sessions sessions(Endpoint endpoint, Options options, boolean writes) {
        return new Sessions(driver(endpoint, options, writes));
    }

    private static MysqlDriver driver(Endpoint endpoint, Options options, boolean writes) {
        return new MysqlDriver(
                MysqlUrl.parse(endpoint, Surroundings.current().variables()), options.text(PASSWORD), writes);
    }
}
