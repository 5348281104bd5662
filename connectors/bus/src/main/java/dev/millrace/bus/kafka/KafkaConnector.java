package dev.millrace.bus.kafka;

import dev.millrace.bus.BusConnector;
import dev.millrace.bus.broker.Broker;
import dev.millrace.bus.broker.BrokerUrl;
import dev.millrace.bus.broker.Login;
import dev.millrace.sdk.connector.Endpoint;
import dev.millrace.sdk.connector.Option;
import dev.millrace.sdk.connector.Options;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Apache Kafka. */
public final class KafkaConnector extends BusConnector {
    static final Option TLS = Option.of(
            "tls",
            Option.Type.BOOLEAN,
            "TLS",
            "Encrypts the connection, and checks the brokers' certificates.",
            "false");
    static final Option SASL = Option.of(
            "sasl",
            Option.Type.TEXT,
            "Login",
            "How the URL's user logs in: plain, scram-sha-256 or scram-sha-512.",
            "scram-sha-512");
    static final Option PROPERTIES = Option.of(
            "properties", Option.Type.PATHS, "Client settings", "A file of Kafka's own client settings.", null);
    static final Option GROUP = Option.of(
            "group",
            Option.Type.TEXT,
            "Group",
            "A consumer group that is told the flow's position, and where a new flow starts.",
            null);
    static final Option START = Option.of(
            "start",
            Option.Type.TEXT,
            "Start",
            "Where a new flow starts: earliest, latest, an offset, or a time such as 2027-01-31T00:00:00Z.",
            "earliest");

    // Just under a broker's own default, which also counts a batch's overhead.
    public KafkaConnector() {
        super(1_000_000);
    }

    @Override
    public String name() {
        return "kafka";
    }

    @Override
    public String form() {
        return "kafka://user@host:port,host:port#topic";
    }

    @Override
    public boolean handles(Endpoint endpoint) {
        return endpoint.scheme().equals("kafka");
    }

    @Override
    public String identify(Endpoint endpoint) {
        return url(endpoint).toString();
    }

    @Override
    protected List<Option> brokerOptions(boolean source) {
        return Stream.of(
                        Login.OPTIONS,
                        List.of(TLS, SASL, PROPERTIES),
                        source ? List.of(GROUP, START) : List.<Option>of())
                .flatMap(List::stream)
                .toList();
    }

    @Override
    protected Broker broker(Endpoint endpoint, Options options, Consumer<String> notices) {
        return new KafkaBroker(new Cluster(url(endpoint), options, notices), options, maxBytes(options));
    }

    private BrokerUrl url(Endpoint endpoint) {
        return BrokerUrl.parse(endpoint, form(), 9092);
    }
}
