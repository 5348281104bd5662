package dev.millrace.code.remote;

import dev.millrace.code.protocol.Protocol;
import dev.millrace.sdk.connector.Endpoint;
import dev.millrace.sdk.connector.Option;
import dev.millrace.sdk.connector.Options;
import dev.millrace.sdk.error.UsageException;
import dev.millrace.sdk.internal.net.Tls;
import dev.millrace.sdk.internal.net.Token;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;

/** A router, and the code that it is asked for. */
public record RouterUrl(String host, int port, String code) {
    private static final Option TOKEN = new Option(
            "token",
            Option.Type.TEXT,
            "Token",
            "Instead of " + Protocol.TOKEN_VARIABLE + ", or the file of a router on this machine.",
            false,
            true,
            null);
    private static final Option TLS = Option.of(
            "tls", Option.Type.BOOLEAN, "TLS", "For a router on this machine. Any other always has it.", "false");
    private static final Option CA = Option.of(
            "ca",
            Option.Type.PATHS,
            "Trusted certificates",
            "A PEM file of certificates to trust for TLS, instead of Java's own.",
            null);
    public static final List<Option> OPTIONS = List.of(TOKEN, TLS, CA);

    private static final Pattern FORM =
            Pattern.compile("(?is)router://([\\w.-]+|\\[[\\p{XDigit}:.]+])(?::(\\d{1,5}))?/(.+)");
    private static final int CONNECT_MILLIS = 10_000;

    public static RouterUrl parse(Endpoint endpoint) {
        Matcher parts = FORM.matcher(endpoint.text());
        if (!parts.matches() || (parts.group(2) != null && Integer.parseInt(parts.group(2)) > 0xFFFF)) {
            throw new UsageException(
                    "A router's endpoint has a host and a file in its folder, as in router://localhost:8083/Animals.java.");
        }
        return new RouterUrl(
                parts.group(1).toLowerCase(Locale.ROOT),
                parts.group(2) == null ? Protocol.USUAL_PORT : Integer.parseInt(parts.group(2)),
                Endpoint.decode(parts.group(3)));
    }

    /** Connects a socket, and returns the one to talk through. Off this machine the token travels only in TLS. */
    Socket connect(Socket plain, Options options) throws IOException {
        InetAddress address = InetAddress.getByName(host);
        plain.connect(new InetSocketAddress(address, port), CONNECT_MILLIS);
        Protocol.tune(plain);
        if (address.isLoopbackAddress()
                && !options.flag(TLS).orElseThrow()
                && options.text(CA).isEmpty()) {
            return plain;
        }
        SSLSocket secure = (SSLSocket) tls(options).getSocketFactory().createSocket(plain, host, port, true);
        SSLParameters parameters = secure.getSSLParameters();
        parameters.setEndpointIdentificationAlgorithm("HTTPS");
        secure.setSSLParameters(parameters);
        secure.setSoTimeout(CONNECT_MILLIS);
        try {
            secure.startHandshake();
        } catch (SSLException refused) {
            throw new UsageException(
                    "TLS with " + this + " failed: " + refused.getMessage()
                            + ". Check that the router has a certificate for " + host
                            + ", and name who signed it with the option ca.",
                    refused);
        }
        return secure;
    }

    /** The token in a file is for this machine's router alone. */
    Token token(Options options, boolean local) {
        return options.text(TOKEN)
                .map(Token::new)
                .or(() -> Token.from(Protocol.TOKEN_VARIABLE))
                .or(() -> local ? Token.read(Protocol.tokenFile(port)) : Optional.empty())
                .orElseThrow(() -> new UsageException(
                        "There is no token for " + this + ". Set " + Protocol.TOKEN_VARIABLE + " to the router's."));
    }

    private static SSLContext tls(Options options) {
        try {
            return Tls.context(options.text(CA).map(Path::of).orElse(null), null, new char[0]);
        } catch (GeneralSecurityException | IOException failure) {
            throw new UsageException("The option ca must name a PEM file of certificates: " + failure + ".", failure);
        }
    }

    @Override
    public String toString() {
        return "router://" + host + ":" + port + "/" + code;
    }
}
