package dev.millrace.bus.envelope;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.sdk.batch.ByteSink;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Arrays;
import javax.crypto.AEADBadTagException;
import javax.crypto.Cipher;
import javax.crypto.Mac;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/** TripleDES in CBC mode: a random start, the encrypted value, and an HMAC-SHA-256 of the whole envelope. */
final class TripleDes implements Lock {
    private static final int BLOCK_BYTES = 8;
    private static final String HMAC = "HmacSHA256";

    private final SecretKeySpec key;
    private final Cipher cipher = Cipher.getInstance("DESede/CBC/PKCS5Padding");
    private final Mac mac = Mac.getInstance(HMAC);
    private final SecureRandom random = new SecureRandom();

    TripleDes(byte[] secret) throws GeneralSecurityException {
        mac.init(new SecretKeySpec(secret, HMAC));
        key = new SecretKeySpec(mac.doFinal("cipher".getBytes(UTF_8)), 0, 3 * BLOCK_BYTES, "DESede");
        mac.init(new SecretKeySpec(mac.doFinal("mac".getBytes(UTF_8)), HMAC));
    }

    @Override
    public void seal(byte[] value, int length, ByteSink envelope) throws GeneralSecurityException {
        byte[] start = new byte[BLOCK_BYTES];
        random.nextBytes(start);
        cipher.init(Cipher.ENCRYPT_MODE, key, new IvParameterSpec(start));
        envelope.put(start);
        envelope.put(cipher.doFinal(value, 0, length));
        mac.update(envelope.array(), 0, envelope.size());
        envelope.put(mac.doFinal());
    }

    @Override
    public byte[] open(byte[] envelope, int body) throws GeneralSecurityException {
        int end = envelope.length - mac.getMacLength();
        if (end - body < 2 * BLOCK_BYTES) {
            throw new AEADBadTagException();
        }
        mac.update(envelope, 0, end);
        if (!MessageDigest.isEqual(mac.doFinal(), Arrays.copyOfRange(envelope, end, envelope.length))) {
            throw new AEADBadTagException();
        }
        cipher.init(Cipher.DECRYPT_MODE, key, new IvParameterSpec(envelope, body, BLOCK_BYTES));
        return cipher.doFinal(envelope, body + BLOCK_BYTES, end - body - BLOCK_BYTES);
    }
}
