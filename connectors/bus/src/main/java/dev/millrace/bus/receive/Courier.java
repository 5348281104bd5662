package dev.millrace.bus.receive;

import dev.millrace.bus.broker.Broker;
import dev.millrace.bus.broker.Letter;
import dev.millrace.bus.envelope.BadMessageException;
import dev.millrace.bus.receipts.Replies;
import dev.millrace.sdk.batch.RawRecord;
import dev.millrace.sdk.connector.Context;
import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.error.TransientException;
import dev.millrace.sdk.feed.Outlet;
import dev.millrace.sdk.message.Receipt;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Hands messages to an outlet one by one, and answers their senders. For one thread. */
final class Courier {
    private final Broker broker;
    private final Unpacker unpacker;
    private final Optional<Replies> replies;
    private final Context context;

    Courier(Broker broker, Unpacker unpacker, Context context) {
        this.broker = broker;
        this.unpacker = unpacker;
        this.context = context;
        replies = unpacker.envelopes().map(Replies::new);
    }

    /** Returns false if the outlet began to stop first. */
    boolean deliver(Item item, Supplier<RawRecord> record, Outlet outlet) {
        Receipt receipt = Receipt.SUCCESS;
        try {
            if (item instanceof Item.Bad bad) {
                outlet.bury(record.get(), bad.reason());
            } else if (item instanceof Item.Locked locked) {
                outlet.bury(record.get(), locked.reason());
            } else if (outlet.takesMessages()) {
                Optional<Outlet.Verdict> verdict = outlet.hand(unpacker.message(item), pending -> {
                    note(item, pending);
                    reply();
                });
                if (verdict.isEmpty()) {
                    return false;
                }
                verdict.map(Outlet.Verdict::failure).ifPresent(reason -> outlet.bury(record.get(), reason));
                receipt = verdict.get().receipt();
            } else {
                unpacker.add(item, outlet);
            }
        } catch (BadMessageException bad) {
            outlet.bury(record.get(), bad.getMessage());
            receipt = Receipt.error(bad.getMessage());
        }
        note(item, receipt);
        return true;
    }

    void note(Item item, Receipt receipt) {
        if (item instanceof Item.Sealed sealed) {
            replies.orElseThrow().add(sealed.opened(), receipt);
        }
    }

    /** Sends the receipts so far ahead of their commit. */
    void reply() {
        List<Letter> letters = takeReplies();
        if (!letters.isEmpty()) {
            reply(letters);
        }
    }

    /** One sender's queue of receipts must not hold up everyone's messages. */
    void reply(List<Letter> letters) {
        try {
            broker.reply(letters);
        } catch (TransientException passing) {
            throw passing;
        } catch (MillraceException refused) {
            context.notice(
                    "Some receipts could not be sent, so their messages stay outstanding. " + refused.getMessage());
        }
    }

    List<Letter> takeReplies() {
        return replies.map(Replies::take).orElse(List.of());
    }
}
