package dev.millrace.bus.rabbit;

import dev.millrace.bus.BusConnector;
import dev.millrace.bus.broker.Broker;
import dev.millrace.bus.broker.BrokerUrl;
import dev.millrace.bus.broker.Login;
import dev.millrace.bus.receive.ReceiveOptions;
import dev.millrace.sdk.batch.Batch;
import dev.millrace.sdk.connector.Endpoint;
import dev.millrace.sdk.connector.Option;
import dev.millrace.sdk.connector.Options;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** RabbitMQ, through AMQP 0-9-1. */
public final class RabbitConnector extends BusConnector {
    static final Option EXCHANGE = Option.of(
            "exchange",
            Option.Type.TEXT,
            "Exchange",
            "Publishes to this exchange, with the endpoint's name as the routing key.",
            null);
    static final Option PREFETCH = Option.of(
            "prefetch",
            Option.Type.INTEGER,
            "Prefetch",
            "The most messages that are not yet acknowledged, up to 65535.",
            "10000");

    public RabbitConnector() {
        super(Batch.MAX_RECORD_BYTES);
    }

    @Override
    public String name() {
        return "rabbitmq";
    }

    @Override
    public String form() {
        return "amqp://user@host:port/vhost#name (amqps:// for TLS)";
    }

    @Override
    public boolean handles(Endpoint endpoint) {
        return endpoint.scheme().matches("amqps?");
    }

    @Override
    public String identify(Endpoint endpoint) {
        return url(endpoint).toString();
    }

    @Override
    protected List<Option> brokerOptions(boolean source) {
        return Stream.concat(
                        Login.OPTIONS.stream(),
                        source ? Stream.of(PREFETCH, ReceiveOptions.MAX_RETURNS) : Stream.of(EXCHANGE))
                .toList();
    }

    @Override
    protected Broker broker(Endpoint endpoint, Options options, Consumer<String> notices) {
        return new RabbitBroker(new RabbitServer(url(endpoint), options), options, notices);
    }

    private BrokerUrl url(Endpoint endpoint) {
        return BrokerUrl.parse(endpoint, form(), endpoint.scheme().equals("amqps") ? 5671 : 5672);
    }
}
