package dev.millrace.bus.envelope;

import dev.millrace.sdk.batch.ByteSink;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import javax.crypto.AEADBadTagException;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/** AES-256-GCM: a nonce, then the encrypted value with its tag. */
final class AesGcm implements Lock {
    private static final int NONCE_BYTES = 12;
    private static final int TAG_BYTES = 16;

    private final SecretKeySpec key;
    private final Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
    // It counts up from a random start, so it cannot repeat here, and meets another sender's no more often than chance.
    private @Nullable ByteBuffer nonce;

    AesGcm(byte[] key) throws GeneralSecurityException {
        this.key = new SecretKeySpec(key, "AES");
    }

    @Override
    public void seal(byte[] value, int length, ByteSink envelope) throws GeneralSecurityException {
        if (nonce == null) {
            nonce = ByteBuffer.allocate(NONCE_BYTES);
            new SecureRandom().nextBytes(nonce.array());
        }
        nonce.putLong(Integer.BYTES, nonce.getLong(Integer.BYTES) + 1);
        cipher.init(Cipher.ENCRYPT_MODE, key, new GCMParameterSpec(TAG_BYTES * Byte.SIZE, nonce.array()));
        cipher.updateAAD(envelope.array(), 0, envelope.size());
        envelope.put(nonce.array());
        byte[] room = envelope.reserve(length + TAG_BYTES);
        envelope.resize(envelope.size() + cipher.doFinal(value, 0, length, room, envelope.size()));
    }

    @Override
    public byte[] open(byte[] envelope, int body) throws GeneralSecurityException {
        if (envelope.length - body < NONCE_BYTES + TAG_BYTES) {
            throw new AEADBadTagException();
        }
        cipher.init(Cipher.DECRYPT_MODE, key, new GCMParameterSpec(TAG_BYTES * Byte.SIZE, envelope, body, NONCE_BYTES));
        cipher.updateAAD(envelope, 0, body);
        return cipher.doFinal(envelope, body + NONCE_BYTES, envelope.length - body - NONCE_BYTES);
    }
}
