package dev.millrace.bus.receive;

import dev.millrace.bus.envelope.Envelopes;
import dev.millrace.sdk.message.Message;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A message that has been looked at. */
sealed interface Item {

    /** One that becomes a dead letter. */
    record Bad(String reason) implements Item {}

    /** One whose key the flow lacks. */
    record Locked(String reason, String fingerprint) implements Item {}

    /** One from an envelope. */
    record Sealed(Envelopes.Opened opened) implements Item {}

    /**
     * One that came without an envelope.
     *
     * @param members null unless it has been read as JSON
     */
    record Plain(Message message, @Nullable Map<String, byte @Nullable []> members) implements Item {}
}
