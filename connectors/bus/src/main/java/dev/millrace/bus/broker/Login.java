package dev.millrace.bus.broker;

import dev.millrace.sdk.connector.Option;
import dev.millrace.sdk.connector.Options;
import dev.millrace.sdk.error.UsageException;
import java.util.List;

/** The options by which a broker on a network and its client know each other. */
public final class Login {
    public static final Option PASSWORD =
            new Option("password", Option.Type.TEXT, "Password", "Instead of one in the URL.", false, true, null);
    public static final Option CA = Option.of(
            "ca",
            Option.Type.PATHS,
            "Trusted certificates",
            "A PEM file of certificates to trust for TLS, instead of Java's own.",
            null);
    public static final Option KEYSTORE = Option.of(
            "keystore",
            Option.Type.PATHS,
            "Client certificate",
            "A PKCS#12 file with the client's key and certificate.",
            null);
    public static final Option KEYSTORE_PASSWORD = new Option(
            "keystore-password", Option.Type.TEXT, "Its password", "The password of the keystore.", false, true, null);

    public static final List<Option> OPTIONS = List.of(PASSWORD, CA, KEYSTORE, KEYSTORE_PASSWORD);

    private Login() {}

    /** Refuses certificates that would go unused, since whoever gave them expects an encrypted connection. */
    public static void requireTls(boolean tls, Options options, String remedy) {
        if (!tls && (options.text(CA).isPresent() || options.text(KEYSTORE).isPresent())) {
            throw new UsageException("The options ca and keystore are for TLS. " + remedy);
        }
    }
}
