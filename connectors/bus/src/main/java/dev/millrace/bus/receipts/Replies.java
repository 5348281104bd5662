package dev.millrace.bus.receipts;

import dev.millrace.bus.broker.Letter;
import dev.millrace.bus.envelope.Envelopes;
import dev.millrace.bus.envelope.Header;
import dev.millrace.sdk.batch.ByteSink;
import dev.millrace.sdk.internal.values.JsonText;
import dev.millrace.sdk.message.Receipt;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Gathers a subscriber's receipts into one message for each sender. For one thread. */
public final class Replies {
    /** What the name of every queue of receipts starts with, so that no message can send a reply elsewhere. */
    public static final String QUEUE_PREFIX = "millrace.receipts.";

    static final String TYPE = "receipts";

    private static final int LONGEST_REASON = 1000;
    private static final int FULL_BYTES = 256 << 10;

    private final Envelopes envelopes;
    private final Map<Address, ByteSink> open = new LinkedHashMap<>();
    private final List<Letter> letters = new ArrayList<>();

    /** A sender is answered with its own key, which it is sure to have. */
    private record Address(String queue, String fingerprint) {}

    public Replies(Envelopes envelopes) {
        this.envelopes = envelopes;
    }

    /** Adds one, if the message has asked for it. */
    public void add(Envelopes.Opened message, Receipt receipt) {
        String queue = message.header().replyTo();
        if (queue.isEmpty() || !queue.matches(Pattern.quote(QUEUE_PREFIX) + "\\w{1,64}")) {
            return;
        }
        Address address = new Address(queue, message.fingerprint());
        ByteSink json = open.computeIfAbsent(address, unseen -> new ByteSink(256));
        json.put(json.size() == 0 ? '{' : ',');
        JsonText.quote(message.header().delivery(), json);
        json.put(':');
        String reason = receipt.reason();
        JsonText.quote(
                (receipt.status() + " " + reason.substring(0, Math.min(reason.length(), LONGEST_REASON))).strip(),
                json);
        if (json.size() > FULL_BYTES) {
            seal(address, json);
            open.remove(address);
        }
    }

    /** All that have been added since the last call. */
    public List<Letter> take() {
        open.forEach(this::seal);
        open.clear();
        List<Letter> taken = List.copyOf(letters);
        letters.clear();
        return taken;
    }

    private void seal(Address address, ByteSink json) {
        json.put('}');
        Header header = new Header("", "", address.queue(), TYPE, TYPE, TYPE, "", "");
        letters.add(new Letter(
                address.queue(), "", "", "", TYPE, TYPE, envelopes.seal(header, json, address.fingerprint())));
    }
}
