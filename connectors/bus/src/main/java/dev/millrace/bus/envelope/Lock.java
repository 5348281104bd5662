package dev.millrace.bus.envelope;

import dev.millrace.sdk.batch.ByteSink;
import java.security.GeneralSecurityException;
import java.util.Arrays;

/** One key with its cipher. For one thread. */
interface Lock {
    /** Leaves a value as it is. */
    Lock OPEN = new Lock() {
        @Override
        public void seal(byte[] value, int length, ByteSink envelope) {
            envelope.put(value, 0, length);
        }

        @Override
        public byte[] open(byte[] envelope, int body) {
            return Arrays.copyOfRange(envelope, body, envelope.length);
        }
    };

    /** Adds a value to an envelope, and vouches for all that the envelope has so far. */
    void seal(byte[] value, int length, ByteSink envelope) throws GeneralSecurityException;

    /** The value that starts at {@code body}. It throws if any byte of the envelope has changed. */
    byte[] open(byte[] envelope, int body) throws GeneralSecurityException;
}
