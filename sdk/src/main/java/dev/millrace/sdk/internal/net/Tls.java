package dev.millrace.sdk.internal.net;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.millrace.sdk.error.UsageException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Base64;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/** TLS from the files that people have. */
public final class Tls {
    private static final Pattern PRIVATE_KEY = Pattern.compile("-BEGIN PRIVATE KEY-+([^-]+)-");

    private Tls() {}

    /**
     * For a client.
     *
     * @param authorities a PEM file of the certificates to trust; null for Java's own
     * @param own its key and certificate, if it has any
     */
    public static SSLContext context(@Nullable Path authorities, @Nullable KeyStore own, char[] password)
            throws GeneralSecurityException, IOException {
        KeyStore trusted = null;
        if (authorities != null) {
            trusted = emptyStore();
            for (Certificate certificate : certificates(authorities)) {
                trusted.setCertificateEntry("ca" + trusted.size(), certificate);
            }
        }
        TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(trusted);
        KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        keys.init(own, password);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
        return context;
    }

    /** For a server, from PEM files of its chain of certificates and of its key. */
    public static SSLContext serving(Path chain, Path key) {
        try {
            Certificate[] certificates = certificates(chain);
            Matcher pem = PRIVATE_KEY.matcher(Files.readString(key, ISO_8859_1));
            if (!pem.find()) {
                throw new UsageException(key
                        + " has no PRIVATE KEY in PEM without a password. Convert it with: openssl pkcs8 -topk8 -nocrypt -in "
                        + key);
            }
            PrivateKey secret = KeyFactory.getInstance(
                            certificates[0].getPublicKey().getAlgorithm())
                    .generatePrivate(
                            new PKCS8EncodedKeySpec(Base64.getMimeDecoder().decode(pem.group(1))));
            KeyStore own = emptyStore();
            own.setKeyEntry("server", secret, new char[0], certificates);
            return context(chain, own, new char[0]);
        } catch (GeneralSecurityException | IOException | IllegalArgumentException failure) {
            throw new UsageException(
                    "Cannot use " + chain + " and " + key + " for TLS: " + failure
                            + ". Check that they are PEM files that belong together.",
                    failure);
        }
    }

    private static Certificate[] certificates(Path file) throws GeneralSecurityException, IOException {
        try (InputStream in = Files.newInputStream(file)) {
            Certificate[] all = CertificateFactory.getInstance("X.509")
                    .generateCertificates(in)
                    .toArray(new Certificate[0]);
            if (all.length == 0) {
                throw new CertificateException(file + " has no certificate");
            }
            return all;
        }
    }

    private static KeyStore emptyStore() throws GeneralSecurityException, IOException {
        KeyStore store = KeyStore.getInstance("PKCS12");
        store.load(null, null);
        return store;
    }
}
