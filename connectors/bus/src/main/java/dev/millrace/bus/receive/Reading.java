package dev.millrace.bus.receive;

import dev.millrace.bus.broker.Arrival;
import dev.millrace.bus.broker.Broker;
import dev.millrace.bus.broker.Letter;
import dev.millrace.bus.envelope.BadMessageException;
import dev.millrace.sdk.connector.Options;
import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.feed.Outlet;
import dev.millrace.sdk.internal.Digests;
import dev.millrace.sdk.internal.values.Seen;
import dev.millrace.sdk.message.Receipt;
import dev.millrace.sdk.state.Note;
import dev.millrace.sdk.target.OutOfStepException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** A queue's reader, and what has been taken from it since the last commit. For one thread. */
final class Reading {
    private static final String RETURNS = "returns";
    private static final String OWED = "owed";
    private static final Duration SLICE = Duration.ofMillis(250);
    private static final Duration REMEMBERED = Duration.ofDays(30);
    private static final int MOST_TAKEN = 50_000;
    private static final long MOST_TAKEN_BYTES = 16 << 20;

    private final String queue;
    private final Unpacker unpacker;
    private final Courier courier;
    private final Set<String> skipped;
    private final Outlet outlet;
    private final Broker.Reader reader;
    private final Intake intake;
    private final Seen seen;
    private final boolean hasPositions;
    private final List<Arrival> taken = new ArrayList<>();
    private BooleanSupplier polledAll = () -> true;
    private long takenBytes;
    private String position;
    private int returns;
    private Instant tidied = Instant.EPOCH;

    Reading(Broker broker, String flow, Options options, Unpacker unpacker, Courier courier, Outlet outlet) {
        queue = broker.queue();
        this.unpacker = unpacker;
        this.courier = courier;
        skipped =
                Set.copyOf(List.of(options.text(ReceiveOptions.SKIP).orElse("").split(" *, *")));
        this.outlet = outlet;
        seen = new Seen(outlet.notes(), Outlet.SEEN);
        position = outlet.notes().text(Outlet.POSITION, Outlet.POSITION).orElse("");
        returns = outlet.notes()
                .text(Outlet.POSITION, RETURNS)
                .map(Integer::parseInt)
                .orElse(0);
        if (returns >= options.integer(ReceiveOptions.MAX_RETURNS).orElseThrow()) {
            throw new MillraceException(
                    "Messages have gone back to " + queue + " " + returns
                            + " times, and its delivery limit may soon drop them,"
                            + " so none is taken. Mend what made the flow fail, and then raise the source's option max-returns.");
        }
        reader = broker.read(queue, flow, position);
        intake = new Intake(reader, letter -> unpacker.look(letter, !outlet.takesMessages()));
        hasPositions = !reader.position(List.of()).isEmpty();
        outlet.notes().get(OWED, OWED).map(Letter::unpack).ifPresent(this::pay);
    }

    void catchUp() {
        reader.markEnd();
        until(intake::isAtEnd, reader::isAtEnd);
    }

    void until(BooleanSupplier done) {
        until(done, done);
    }

    /** While more is at hand it goes into the same commit, so a quiet queue is delivered at once and a busy one in bulk. */
    private void until(BooleanSupplier done, BooleanSupplier polledAll) {
        this.polledAll = polledAll;
        while (!outlet.isStopping() && !done.getAsBoolean()) {
            Intake.Lot lot = intake.next(taken.isEmpty() ? SLICE : Duration.ofMillis(2));
            take(lot.arrivals(), lot.items());
            if (lot.arrivals().isEmpty()) {
                commit();
            }
        }
        commit();
        if (tidied.isBefore(Instant.now().minus(Duration.ofDays(1)))) {
            tidied = Instant.now();
            outlet.notes().expire(Outlet.SEEN, tidied.minus(REMEMBERED));
        }
    }

    private void take(List<Arrival> arrivals, List<Item> items) {
        if (!arrivals.isEmpty() && arrivals.get(0).returns() > Math.max(returns, 1)) {
            returns = arrivals.get(0).returns();
            outlet.notes().write(List.of(Note.of(Outlet.POSITION, RETURNS, Integer.toString(returns))));
        }

        for (int index = 0; index < items.size() && !outlet.isStopping(); index++) {
            if (index == 0 || taken.isEmpty()) {
                seen.expect(IntStream.range(index, items.size())
                        .mapToObj(next -> identity(arrivals.get(next).letter(), items.get(next))));
            }
            if (!take(arrivals.get(index), items.get(index))) {
                return;
            }
            if (outlet.wantsCommit() || taken.size() >= MOST_TAKEN || takenBytes >= MOST_TAKEN_BYTES) {
                commit(work -> intake.during(work, polledAll));
            }
        }
    }

    private boolean take(Arrival arrival, Item item) {
        Letter letter = arrival.letter();
        if (item instanceof Item.Locked locked
                && !skipped.contains(mark(letter))
                && !skipped.contains(locked.fingerprint())) {
            commit();
            throw new MillraceException("The next message in " + queue + " cannot be read: " + locked.reason()
                    + ", or keep the message as a dead letter with the source's option skip=" + mark(letter)
                    + ", or all like it with skip=" + locked.fingerprint() + ".");
        }
        String identity = identity(letter, item);
        // Other senders may use an id again, so theirs counts only if the broker says that the message has been
        // here.
        boolean mayRepeat = item instanceof Item.Sealed || !letter.delivery().isEmpty() || arrival.returns() > 0;
        if (mayRepeat && !identity.isEmpty() && seen.contains(identity)) {
            outlet.skip();
        } else {
            if (!outlet.takesMessages() && !fits(item)) {
                commit();
            }
            if (!courier.deliver(item, () -> unpacker.recordOf(letter, item), outlet)) {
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
        commit(Runnable::run);
    }

    private void commit(Consumer<Runnable> manner) {
        List<Arrival> arrivals = List.copyOf(taken);
        taken.clear();
        takenBytes = 0;
        String reached = reader.position(arrivals);
        List<Letter> owed = courier.takeReplies();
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
            manner.accept(() -> outlet.commit(notes));
        } catch (OutOfStepException incomplete) {
            intake.requireSound();
            isolate(arrivals, incomplete);
            return;
        }
        position = reached;
        reader.acknowledge(arrivals);
        if (!owed.isEmpty()) {
            pay(owed);
        }
        intake.requireSound();
    }

    /** Halves the messages until the one that cannot be completed is alone. */
    private void isolate(List<Arrival> arrivals, OutOfStepException incomplete) {
        if (arrivals.size() > 1) {
            for (List<Arrival> half : List.of(
                    arrivals.subList(0, arrivals.size() / 2), arrivals.subList(arrivals.size() / 2, arrivals.size()))) {
                half.forEach(arrival -> take(arrival, unpacker.look(arrival.letter(), true)));
                commit();
            }
            return;
        }
        courier.note(unpacker.look(arrivals.get(0).letter(), true), Receipt.error(incomplete.getMessage()));
        take(arrivals.get(0), new Item.Bad(incomplete.getMessage()));
        commit();
    }

    /** Receipts commit with their messages, which will not come again to be answered. */
    private void pay(List<Letter> owed) {
        courier.reply(owed);
        outlet.notes().write(List.of(Note.removal(OWED, OWED)));
    }

    /** A name for a message that no one else can choose. */
    private static String mark(Letter letter) {
        return HexFormat.of().formatHex(Digests.sha256().digest(letter.body()), 0, 8);
    }
}
