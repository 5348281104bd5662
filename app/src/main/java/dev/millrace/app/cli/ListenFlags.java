package dev.millrace.app.cli;

import static java.util.Objects.requireNonNull;

import dev.millrace.sdk.error.UsageException;
import dev.millrace.sdk.internal.net.Tls;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The address of a server, with its TLS. */
final class ListenFlags {
    @Option(
            names = "--host",
            paramLabel = "ADDRESS",
            description = "Where to listen. Off loopback it needs TLS. Default: ${DEFAULT-VALUE}.")
    String host = "127.0.0.1";

    @Option(names = "--tls-cert", paramLabel = "FILE", description = "The certificate with its chain, in PEM.")
    @Nullable
    Path certificate;

    @Option(names = "--tls-key", paramLabel = "FILE", description = "Its key, in PEM.")
    @Nullable
    Path key;

    InetSocketAddress socket(int port) {
        if (port < 0 || port > 0xFFFF) {
            throw new UsageException("--port must be from 0 to 65535.");
        }
        return new InetSocketAddress(host, port);
    }

    @Nullable
    SSLContext tls() {
        if ((certificate == null) != (key == null)) {
            throw new UsageException("TLS needs both --tls-cert and --tls-key.");
        }
        return certificate == null ? null : Tls.serving(certificate, requireNonNull(key));
    }
}
