package dev.millrace.bus.receive;

import dev.millrace.bus.broker.Arrival;
import dev.millrace.bus.broker.Broker;
import dev.millrace.bus.broker.Letter;
import dev.millrace.bus.envelope.BadMessageException;
import dev.millrace.bus.receipts.Replies;
import dev.millrace.sdk.batch.RawRecord;
import dev.millrace.sdk.connector.Context;
import dev.millrace.sdk.connector.Option;
import dev.millrace.sdk.connector.Options;
import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.error.TransientException;
import dev.millrace.sdk.feed.Feed;
import dev.millrace.sdk.feed.Outlet;
import dev.millrace.sdk.message.Receipt;
import dev.millrace.sdk.state.Note;
import dev.millrace.sdk.state.Seen;
import dev.millrace.sdk.target.OutOfStepException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Takes a queue's messages: it commits them with their position and their ids, and only then acknowledges them. */
public final class QueueFeed implements Feed {
    public static final Option SKIP = Option.of(
            "skip",
            Option.Type.TEXT,
            "Skip",
            "Messages with an unknown key to keep as dead letters, as the error names them or by their key's fingerprint, with commas between.",
            null);

    public static final Option MAX_RETURNS = Option.of(
            "max-returns",
            Option.Type.INTEGER,
            "Most returns",
            "Stops taking messages that have gone back to a quorum queue this often, before its delivery limit drops them.",
            "10");

    private static final String RETURNS = "returns";
    private static final String OWED = "owed";
    private static final Duration SLICE = Duration.ofMillis(250);
    private static final Duration REMEMBERED = Duration.ofDays(30);
    private static final int MOST_TAKEN = 50_000;
    private static final long MOST_TAKEN_BYTES = 16 << 20;

    private final Broker broker;
    private final String flow;
    private final Unpacker unpacker;
    private final Optional<Replies> replies;
    private final Set<String> skipped;
    private final int maxReturns;
    private final Context context;
    private @Nullable Reading reading;

    public QueueFeed(Broker broker, String flow, Options options, long maxBytes, Context context) {
        this.broker = broker;
        this.context = context;
        maxReturns = options.integer(MAX_RETURNS).orElseThrow();
        this.flow = flow;
        unpacker = new Unpacker(broker.queue(), options, maxBytes);
        replies = unpacker.envelopes().map(Replies::new);
        skipped = Set.copyOf(List.of(options.text(SKIP).orElse("").split(" *, *")));
    }

    @Override
    public void catchUp(Outlet outlet) {
        Reading current = reading(outlet);
        current.reader.markEnd();
        current.until(current.reader::isAtEnd);
    }

    @Override
    public void follow(Outlet outlet, Duration interval) {
        long end = System.nanoTime() + interval.toNanos();
        reading(outlet).until(() -> System.nanoTime() - end >= 0);
    }

    @Override
    public boolean revive(RawRecord record, Outlet outlet) {
        Letter letter = unpacker.letterOf(record);
        Item item = unpacker.look(letter, !outlet.takesMessages());
        if (Unpacker.deletes(item) && !outlet.takesMessages()) {
            item = new Item.Bad("it deletes a row that may be newer by now");
        }
        boolean settled = deliver(item, () -> record, outlet);
        reply();
        return settled;
    }

    @Override
    public List<String> teardown() {
        return broker.forget(flow);
    }

    @Override
    public void cancel() {
        broker.cancel();
    }

    @Override
    public void close() {
        broker.close();
    }

    private Reading reading(Outlet outlet) {
        if (reading == null) {
            reading = new Reading(outlet);
        }
        return reading;
    }

    /** Returns false if the outlet began to stop first. */
    private boolean deliver(Item item, Supplier<RawRecord> record, Outlet outlet) {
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

    private void note(Item item, Receipt receipt) {
        if (item instanceof Item.Sealed sealed) {
            replies.orElseThrow().add(sealed.opened(), receipt);
        }
    }

    /** Sends the receipts so far ahead of their commit. */
    private void reply() {
        List<Letter> letters = takeReplies();
        if (!letters.isEmpty()) {
            reply(letters);
        }
    }

    /** One sender's queue of receipts must not hold up everyone's messages. */
    private void reply(List<Letter> letters) {
        try {
            broker.reply(letters);
        } catch (TransientException passing) {
            throw passing;
        } catch (MillraceException refused) {
            context.notice(
                    "Some receipts could not be sent, so their messages stay outstanding. " + refused.getMessage());
        }
    }

    private List<Letter> takeReplies() {
        return replies.map(Replies::take).orElse(List.of());
    }

    /** The reader, and what has been taken from it since the last commit. */
    private final class Reading {
        private final Outlet outlet;
        private final Broker.Reader reader;
        private final Seen seen;
        private final boolean hasPositions;
        private final List<Arrival> taken = new ArrayList<>();
        private long takenBytes;
        private String position;
        private int returns;
        private Instant tidied = Instant.EPOCH;

        Reading(Outlet outlet) {
            this.outlet = outlet;
            seen = new Seen(outlet.notes(), Outlet.SEEN);
            position = outlet.notes().text(Outlet.POSITION, Outlet.POSITION).orElse("");
            returns = outlet.notes()
                    .text(Outlet.POSITION, RETURNS)
                    .map(Integer::parseInt)
                    .orElse(0);
            if (returns >= maxReturns) {
                throw new MillraceException(
                        "Messages have gone back to " + broker.queue() + " " + returns
                                + " times, and its delivery limit may soon drop them,"
                                + " so none is taken. Mend what made the flow fail, and then raise the source's option max-returns.");
            }
            reader = broker.read(broker.queue(), flow, position);
            hasPositions = !reader.position(List.of()).isEmpty();
            outlet.notes().get(OWED, OWED).map(Letter::unpack).ifPresent(this::pay);
        }

        /** While more is at hand it goes into the same commit, so a quiet queue is delivered at once and a busy one in bulk. */
        void until(BooleanSupplier done) {
            while (!outlet.isStopping() && !done.getAsBoolean()) {
                List<Arrival> arrivals = reader.poll(taken.isEmpty() ? SLICE : Duration.ofMillis(2));
                take(arrivals);
                if (arrivals.isEmpty()) {
                    commit();
                }
            }
            commit();
            if (tidied.isBefore(Instant.now().minus(Duration.ofDays(1)))) {
                tidied = Instant.now();
                outlet.notes().expire(Outlet.SEEN, tidied.minus(REMEMBERED));
            }
        }

        private void take(List<Arrival> arrivals) {
            if (!arrivals.isEmpty() && arrivals.get(0).returns() > Math.max(returns, 1)) {
                returns = arrivals.get(0).returns();
                outlet.notes().write(List.of(Note.of(Outlet.POSITION, RETURNS, Integer.toString(returns))));
            }
            List<Item> items = arrivals.stream()
                    .map(arrival -> unpacker.look(arrival.letter(), !outlet.takesMessages()))
                    .toList();
            for (int index = 0; index < items.size() && !outlet.isStopping(); index++) {
                if (index == 0 || taken.isEmpty()) {
                    seen.expect(IntStream.range(index, items.size())
                            .mapToObj(next -> identity(arrivals.get(next).letter(), items.get(next))));
                }
                if (!take(arrivals.get(index), items.get(index))) {
                    return;
                }
                if (outlet.wantsCommit() || taken.size() >= MOST_TAKEN || takenBytes >= MOST_TAKEN_BYTES) {
                    commit();
                }
            }
        }

        private boolean take(Arrival arrival, Item item) {
            Letter letter = arrival.letter();
            if (item instanceof Item.Locked locked
                    && !skipped.contains(mark(letter))
                    && !skipped.contains(locked.fingerprint())) {
                commit();
                throw new MillraceException(
                        "The next message in " + broker.queue() + " cannot be read: " + locked.reason()
                                + ". Add that key to MILLRACE_KEY after a comma, or keep the message as a dead letter with the source's option skip="
                                + mark(letter) + ", or all with its key by skipping the fingerprint.");
            }
            String identity = identity(letter, item);
            // Other senders may use an id again, so theirs counts only if the broker says that the message has been
            // here.
            boolean mayRepeat =
                    item instanceof Item.Sealed || !letter.delivery().isEmpty() || arrival.returns() > 0;
            if (mayRepeat && !identity.isEmpty() && seen.contains(identity)) {
                outlet.skip();
            } else {
                if (!outlet.takesMessages() && !fits(item)) {
                    commit();
                }
                if (!deliver(item, () -> unpacker.recordOf(letter, item), outlet)) {
                    return false;
                }
                if (!identity.isEmpty()) {
                    seen.add(identity);
                }
            }
            taken.add(arrival);
            takenBytes += letter.body().length;
            return true;
        }

        /** What is the same if a message comes again; empty if nothing is, or the position shows it. */
        private String identity(Letter letter, Item item) {
            if (item instanceof Item.Sealed sealed) {
                return sealed.opened().header().delivery();
            }
            String id = hasPositions ? letter.delivery() : letter.shownId();
            return id.isEmpty() || !(item instanceof Item.Plain)
                    ? ""
                    : id + " " + UUID.nameUUIDFromBytes(letter.body()) + ".";
        }

        private boolean fits(Item item) {
            try {
                return item instanceof Item.Bad || item instanceof Item.Locked || outlet.fits(unpacker.shape(item));
            } catch (BadMessageException buriedNext) {
                return true;
            }
        }

        private void commit() {
            List<Arrival> arrivals = List.copyOf(taken);
            taken.clear();
            takenBytes = 0;
            String reached = reader.position(arrivals);
            List<Letter> owed = takeReplies();
            List<Note> notes = new ArrayList<>(seen.takeChanges());
            if (!reached.equals(position)) {
                notes.add(Note.of(Outlet.POSITION, Outlet.POSITION, reached));
            }
            if (returns > 0 && !arrivals.isEmpty()) {
                returns = 0;
                notes.add(Note.removal(Outlet.POSITION, RETURNS));
            }
            if (!owed.isEmpty()) {
                notes.add(new Note(OWED, OWED, Letter.pack(owed)));
            }
            try {
                outlet.commit(notes);
            } catch (OutOfStepException incomplete) {
                isolate(arrivals, incomplete);
                return;
            }
            position = reached;
            reader.acknowledge(arrivals);
            if (!owed.isEmpty()) {
                pay(owed);
            }
        }

        /** Halves the messages until the one that cannot be completed is alone. */
        private void isolate(List<Arrival> arrivals, OutOfStepException incomplete) {
            if (arrivals.size() > 1) {
                for (List<Arrival> half : List.of(
                        arrivals.subList(0, arrivals.size() / 2),
                        arrivals.subList(arrivals.size() / 2, arrivals.size()))) {
                    half.forEach(arrival -> take(arrival, unpacker.look(arrival.letter(), true)));
                    commit();
                }
                return;
            }
            note(unpacker.look(arrivals.get(0).letter(), true), Receipt.error(incomplete.getMessage()));
            take(arrivals.get(0), new Item.Bad(incomplete.getMessage()));
            commit();
        }

        /** Receipts commit with their messages, which will not come again to be answered. */
        private void pay(List<Letter> owed) {
            reply(owed);
            outlet.notes().write(List.of(Note.removal(OWED, OWED)));
        }

        /** A name for a message that no one else can choose. */
        private static String mark(Letter letter) {
            return HexFormat.of().formatHex(Note.newDigest().digest(letter.body()), 0, 8);
        }
    }
}
