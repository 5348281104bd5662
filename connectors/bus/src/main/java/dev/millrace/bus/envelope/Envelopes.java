package dev.millrace.bus.envelope;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.millrace.sdk.batch.ByteSink;
import dev.millrace.sdk.connector.Option;
import dev.millrace.sdk.connector.Options;
import dev.millrace.sdk.connector.Surroundings;
import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.error.UsageException;
import dev.millrace.sdk.internal.Digests;
import dev.millrace.sdk.internal.values.Fields;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;

/** Seals and opens messages with one cipher and a ring of keys. For one thread. */
public final class Envelopes {
    public static final String KEY_VARIABLE = "MILLRACE_KEY";
    public static final Option ENCRYPTION =
            Option.of("encryption", Option.Type.TEXT, "Encryption", "aes-256-gcm, tripledes or none.", "aes-256-gcm");
    public static final Option KEY = new Option(
            "key",
            Option.Type.TEXT,
            "Key",
            "32 bytes in base64, instead of MILLRACE_KEY. Of several with commas between, the first encrypts.",
            false,
            true,
            null);
    public static final String NONE = "none";

    private static final byte[] MAGIC = "MRC1".getBytes(UTF_8);
    private static final int KEY_BYTES = 32;
    private static final int FINGERPRINT_BYTES = 8;
    private static final String MAKE_A_KEY = "Make one with: export MILLRACE_KEY=$(openssl rand -base64 32)";

    private final String cipher;
    private final Map<String, Lock> locks = new LinkedHashMap<>();
    private final ByteSink sealed = new ByteSink(1024);
    private Header latest = new Header("", "", "", "", "", "", "", "");

    /** A message's content, and the fingerprint of the key that it had. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    public record Opened(Header header, byte[] value, String fingerprint) {}

    /** A message is sound as far as can be told, but needs another key or a newer Millrace. Its fingerprint is that of the key, or its format. */
    public static final class LockedException extends MillraceException {
        private final String fingerprint;

        LockedException(String fingerprint, String reason) {
            super(reason);
            this.fingerprint = fingerprint;
        }

        public String fingerprint() {
            return fingerprint;
        }
    }

    public Envelopes(Options options) {
        cipher = options.text(ENCRYPTION).orElseThrow().toLowerCase(Locale.ROOT);
        if (cipher.equals(NONE)) {
            locks.put("", Lock.OPEN);
            return;
        }
        if (!cipher.matches("aes-256-gcm|tripledes")) {
            throw ENCRYPTION.invalid(cipher, "aes-256-gcm, tripledes or none");
        }
        String keys = options.text(KEY)
                .or(() -> Surroundings.variable(KEY_VARIABLE))
                .filter(text -> !text.isBlank())
                .orElseThrow(
                        () -> new UsageException(
                                "Messages are encrypted, and there is no key. " + MAKE_A_KEY
                                        + "\nGive the same one to all who read or write the queue. To do without, set the option encryption=none."));
        for (String text : keys.strip().split("[,\\s]+")) {
            byte[] key = decode(text);
            try {
                locks.put(fingerprint(key), cipher.equals("tripledes") ? new TripleDes(key) : new AesGcm(key));
            } catch (GeneralSecurityException missing) {
                throw new UsageException("This Java does not offer " + cipher + ".", missing);
            }
        }
    }

    /** That of the key for new messages. */
    public String fingerprint() {
        return locks.keySet().iterator().next();
    }

    public byte[] seal(Header header, ByteSink value, String fingerprint) {
        sealed.resize(0);
        sealed.put(MAGIC);
        Fields.put(cipher, sealed);
        Fields.put(fingerprint, sealed);
        header.write(sealed);
        try {
            requireNonNull(locks.get(fingerprint)).seal(value.array(), value.size(), sealed);
        } catch (GeneralSecurityException impossible) {
            throw new IllegalStateException(impossible);
        }
        return sealed.toArray();
    }

    /** Throws {@link BadMessageException} or {@link LockedException} if it cannot. */
    public Opened open(byte[] envelope) {
        int last = MAGIC.length - 1;
        if (envelope.length > last
                && Arrays.equals(envelope, 0, last, MAGIC, 0, last)
                && envelope[last] > MAGIC[last]
                && envelope[last] <= '9') {
            String format = new String(envelope, 0, MAGIC.length, UTF_8);
            throw new LockedException(
                    format, "it is in the envelope " + format + ", of a newer Millrace. Upgrade this one");
        }
        if (envelope.length < MAGIC.length || !Arrays.equals(envelope, 0, MAGIC.length, MAGIC, 0, MAGIC.length)) {
            throw new BadMessageException(
                    "it is not in an envelope that this Millrace knows; for plain messages, set format=json or format=raw");
        }
        try {
            ByteBuffer in = ByteBuffer.wrap(envelope).position(MAGIC.length);
            String used = Fields.text(in);
            String fingerprint = Fields.text(in);
            Header header = Header.read(in, latest);
            latest = header;
            if (!used.equals(cipher)) {
                throw new BadMessageException("its encryption is " + (used.matches("[\\w-]{1,20}") ? used : "unknown")
                        + ", and this flow takes only " + cipher);
            }
            Lock lock = locks.get(fingerprint);
            if (lock == null) {
                throw !cipher.equals(NONE) && fingerprint.matches("[0-9a-f]{" + 2 * FINGERPRINT_BYTES + "}")
                        ? new LockedException(
                                fingerprint,
                                "its key has the fingerprint " + fingerprint + ", and this flow has only "
                                        + String.join(", ", locks.keySet()) + ". Add that key to " + KEY_VARIABLE
                                        + " after a comma")
                        : new BadMessageException("its key's fingerprint is damaged");
            }
            return new Opened(header, lock.open(envelope, in.position()), fingerprint);
        } catch (BufferUnderflowException cut) {
            throw new BadMessageException("its envelope is cut short or damaged");
        } catch (GeneralSecurityException changed) {
            throw new BadMessageException("it has been changed since it was sealed");
        }
    }

    private static byte[] decode(String text) {
        byte[] key = text.matches("[\\w+/-]{43}=?")
                ? Base64.getDecoder().decode(text.replace('-', '+').replace('_', '/'))
                : new byte[0];
        if (key.length != KEY_BYTES) {
            throw new UsageException(
                    "A key must be " + KEY_BYTES + " bytes in base64, which are 44 characters. " + MAKE_A_KEY);
        }
        return key;
    }

    private static String fingerprint(byte[] key) {
        MessageDigest digest = Digests.sha256();
        digest.update("millrace key".getBytes(UTF_8));
        return HexFormat.of().formatHex(digest.digest(key), 0, FINGERPRINT_BYTES);
    }
}
