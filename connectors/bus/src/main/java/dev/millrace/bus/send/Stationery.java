package dev.millrace.bus.send;

import dev.millrace.bus.broker.Letter;
import dev.millrace.bus.envelope.Envelopes;
import dev.millrace.bus.envelope.Format;
import dev.millrace.bus.envelope.Header;
import dev.millrace.sdk.batch.ByteSink;
import dev.millrace.sdk.connector.Options;
import dev.millrace.sdk.internal.Digests;
import java.util.UUID;

/** Turns values into a target's letters, each with a delivery id of its own. For one thread at a time. */
final class Stationery {
    private static final int SENDER_DIGITS = 24;

    private final Format format;
    private final Envelopes envelopes;
    private final String fingerprint;
    private final String sender = Digests.nameFor(UUID.randomUUID().toString()).substring(0, SENDER_DIGITS) + "-";
    private long count;

    Stationery(Options options) {
        format = SendOptions.format(options);
        envelopes = new Envelopes(options);
        fingerprint = envelopes.fingerprint();
    }

    Envelopes envelopes() {
        return envelopes;
    }

    boolean hasEnvelopes() {
        return format == Format.ENVELOPE;
    }

    String nextDelivery() {
        return sender + ++count;
    }

    Letter letter(String destination, String route, Header header, ByteSink value) {
        return new Letter(
                destination,
                route,
                header.id(),
                header.delivery(),
                header.key(),
                header.name(),
                hasEnvelopes() ? envelopes.seal(header, value, fingerprint) : value.toArray());
    }
}
