package dev.millrace.bus.rabbit;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Address;
import com.rabbitmq.client.AuthenticationFailureException;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.DefaultSaslConfig;
import com.rabbitmq.client.ShutdownSignalException;
import dev.millrace.bus.broker.BrokerUrl;
import dev.millrace.bus.broker.Login;
import dev.millrace.sdk.connector.Options;
import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.error.TransientException;
import dev.millrace.sdk.error.UsageException;
import dev.millrace.sdk.internal.net.Tls;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;

/** Connects to one virtual host, and explains its errors. */
final class RabbitServer {
    private static final int CONNECT_MILLIS = 10_000;
    private static final int CLOSE_MILLIS = 2000;
    private static final int HEARTBEAT_SECONDS = 15;
    private static final int LARGEST_MESSAGE = 512 << 20;

    private final BrokerUrl url;
    private final Options options;
    private final List<Connection> connections = new CopyOnWriteArrayList<>();

    /** Work that may throw the client's exceptions. */
    interface Work<T> {
        T run() throws IOException, TimeoutException, InterruptedException;
    }

    RabbitServer(BrokerUrl url, Options options) {
        this.url = url;
        this.options = options;
        Login.requireTls(url.scheme().equals("amqps"), options, "Start the URL with amqps://.");
    }

    BrokerUrl url() {
        return url;
    }

    Connection connect() throws IOException, TimeoutException {
        ConnectionFactory factory = new ConnectionFactory();
        if (!url.user().isEmpty()) {
            factory.setUsername(url.user());
            factory.setPassword(options.text(Login.PASSWORD).orElse(url.password()));
        } else if (options.text(Login.KEYSTORE).isPresent()) {
            factory.setSaslConfig(DefaultSaslConfig.EXTERNAL);
        }
        factory.setVirtualHost(url.path().isEmpty() ? "/" : url.path());
        // The engine starts again from what was committed, which a recovered channel could not.
        factory.setAutomaticRecoveryEnabled(false);
        factory.setConnectionTimeout(CONNECT_MILLIS);
        factory.setChannelRpcTimeout(3 * CONNECT_MILLIS);
        factory.setRequestedHeartbeat(HEARTBEAT_SECONDS);
        factory.setMaxInboundMessageBodySize(LARGEST_MESSAGE);
        if (url.scheme().equals("amqps")) {
            factory.useSslProtocol(tls());
            factory.enableHostnameVerification();
        }
        Connection connection = factory.newConnection(
                url.servers().stream().map(Address::parseAddress).toList(), "millrace");
        connections.add(connection);
        return connection;
    }

    <T> T call(Work<T> work) {
        try {
            return work.run();
        } catch (IOException | TimeoutException | ShutdownSignalException failure) {
            throw explain(failure);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new CancellationException();
        }
    }

    /** From any thread. */
    void disconnect() {
        connections.forEach(connection -> connection.abort(CLOSE_MILLIS));
        connections.clear();
    }

    /** The code with which the broker has closed a channel or a connection, or 0. */
    static int replyCode(Throwable failure) {
        Object reason = reason(failure);
        return reason instanceof AMQP.Channel.Close close
                ? close.getReplyCode()
                : reason instanceof AMQP.Connection.Close close ? close.getReplyCode() : 0;
    }

    MillraceException explain(Exception failure) {
        Object reason = reason(failure);
        String said = reason instanceof AMQP.Channel.Close close
                ? close.getReplyText()
                : reason instanceof AMQP.Connection.Close close
                        ? close.getReplyText()
                        : failure instanceof TimeoutException
                                ? "it did not answer in time"
                                : Objects.requireNonNullElse(failure.getMessage(), "the connection was lost");
        if (failure instanceof AuthenticationFailureException) {
            return new MillraceException(url + " refused the login. Check the user and the password.", failure);
        }
        if (failure instanceof SSLHandshakeException) {
            return new MillraceException(
                    url + " failed the check of its TLS certificate: " + said
                            + ". Name its authority with the option ca.",
                    failure);
        }
        if (said.contains("exclusive use")) {
            return hasAnotherConsumer(failure);
        }
        boolean lasting = Set.of(AMQP.ACCESS_REFUSED, AMQP.NOT_ALLOWED).contains(replyCode(failure))
                || said.contains("no exchange")
                || said.contains("larger than");
        return lasting
                ? new MillraceException(url + ": " + said + ". Check the name, and what the user may do.", failure)
                : new TransientException(url + ": " + said + ". Check that the broker is running.", failure);
    }

    /** It may be an older copy of this flow, which is about to find that it has been fenced. */
    TransientException hasAnotherConsumer(@Nullable Throwable cause) {
        return TransientException.busy(
                url + " has another consumer, which would get some of its messages. Give each flow its own queue.",
                cause);
    }

    private static @Nullable Object reason(Throwable failure) {
        Throwable signal = failure instanceof ShutdownSignalException ? failure : failure.getCause();
        return signal instanceof ShutdownSignalException shutdown ? shutdown.getReason() : null;
    }

    private SSLContext tls() {
        try {
            char[] password = options.text(Login.KEYSTORE_PASSWORD).orElse("").toCharArray();
            Optional<String> own = options.text(Login.KEYSTORE);
            return Tls.context(
                    options.text(Login.CA).map(Path::of).orElse(null),
                    own.isEmpty() ? null : KeyStore.getInstance(new File(own.get()), password),
                    password);
        } catch (IOException | GeneralSecurityException | IllegalArgumentException failure) {
            throw new UsageException(
                    "Cannot read the files of ca and keystore: " + failure + ". Check their paths and the password.",
                    failure);
        }
    }
}
