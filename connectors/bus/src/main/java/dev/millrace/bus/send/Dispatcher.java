package dev.millrace.bus.send;

import dev.millrace.bus.broker.Broker;
import dev.millrace.bus.broker.Letter;
import dev.millrace.bus.broker.RefusedLetterException;
import dev.millrace.bus.receipts.ReceiptBook;
import dev.millrace.sdk.connector.Context;
import dev.millrace.sdk.connector.Options;
import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.internal.Digests;
import dev.millrace.sdk.state.Notes;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sends what a flow has spooled to its broker, and collects the receipts. For one thread at a time. */
final class Dispatcher {
    private final Broker broker;
    private final Options options;
    private final Context context;
    private @Nullable Stationery stationery;
    private Broker.@Nullable Reader replies;
    private boolean prepared;
    private boolean compacted;

    Dispatcher(Broker broker, Options options, Context context) {
        this.broker = broker;
        this.options = options;
        this.context = context;
    }

    /** Known once it has sent. */
    boolean isCompacted() {
        return compacted;
    }

    /** For a summary, which is worth giving without the latest ones. */
    void collectAll(ReceiptBook book) {
        try {
            replies = null;
            collect(book, true);
        } catch (MillraceException failure) {
            context.notice("warning: The latest receipts were not collected. " + failure.getMessage());
        }
    }

    /** The key and the broker are tried before anything is spooled for them. */
    void send(Notes notes) {
        if (!prepared) {
            stationery();
            broker.prepare();
            compacted = broker.isCompacted();
            prepared = true;
        }
        if (options.flag(SendOptions.RECEIPTS).orElseThrow() && replies == null) {
            ReceiptBook book = new ReceiptBook(notes);
            book.openQueue();
            collect(book, false);
        }
        try {
            Spool.send(notes, this::publish);
        } catch (RefusedLetterException refused) {
            Letter letter = refused.letter();
            throw new MillraceException(
                    "The message " + letter.name() + " " + letter.key() + " was refused, and those after it wait. "
                            + refused.getMessage() + " To give it up instead, set the target's option discard="
                            + letter.delivery() + ".",
                    refused);
        }
    }

    private void publish(List<Letter> letters) {
        Set<String> discarded = options.text(SendOptions.DISCARD).stream()
                .flatMap(list -> Stream.of(list.split(",")))
                .map(String::strip)
                .filter(name -> !name.isEmpty())
                .collect(Collectors.toSet());
        for (List<Letter> left = letters; !left.isEmpty(); ) {
            try {
                broker.publish(left);
                return;
            } catch (RefusedLetterException refused) {
                Letter letter = refused.letter();
                Function<Letter, String> by = Stream.<Function<Letter, String>>of(
                                Letter::delivery, Letter::route, Letter::destination)
                        .filter(part -> discarded.contains(part.apply(letter)))
                        .findFirst()
                        .orElseThrow(() -> refused);
                left = refused.unsent().stream()
                        .filter(other -> !by.apply(other).equals(by.apply(letter)))
                        .toList();
                context.notice("Gave up " + (refused.unsent().size() - left.size()) + " for discard=" + by.apply(letter)
                        + ".");
            }
        }
    }

    void collect(ReceiptBook book, boolean all) {
        String queue = book.queue().orElseThrow();
        if (replies == null) {
            replies = broker.read(queue, Digests.nameFor(queue).substring(0, 16), book.position());
        }
        book.collect(replies, all, stationery().envelopes(), context::notice);
    }

    Stationery stationery() {
        if (stationery == null) {
            stationery = new Stationery(options);
        }
        return stationery;
    }
}
