package dev.millrace.bus.send;

import static java.util.Objects.requireNonNull;

import dev.millrace.bus.broker.Letter;
import dev.millrace.bus.broker.RefusedLetterException;
import dev.millrace.bus.receipts.ReceiptBook;
import dev.millrace.sdk.batch.ByteSink;
import dev.millrace.sdk.internal.Digests;
import dev.millrace.sdk.internal.Futures;
import dev.millrace.sdk.internal.Lists;
import dev.millrace.sdk.internal.values.Fields;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.state.Note;
import dev.millrace.sdk.state.Notes;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A flow's letters, between its commit and the broker's confirmation. They commit with the flow's position, already
 * sealed, so whatever a crash makes it send again is the very same and has the same id. For one thread at a time.
 */
final class Spool {
    private static final String READY = "ready";
    private static final String ENTERED = "entered";
    private static final int FULL_BYTES = 2 << 20;
    private static final int CHUNKS_PER_COMMIT = 8;

    private final Notes notes;
    private final String kind;
    private final String load;
    private final List<String> names = new ArrayList<>();
    private final ByteSink letters = new ByteSink(4096);
    private final ByteSink effects = new ByteSink(256);
    private CompletableFuture<?> storing = CompletableFuture.completedFuture(true);

    /** Starts a part of a table's load. */
    Spool(Notes notes, TableName table) {
        this.notes = notes;
        kind = kindOf(table);
        load = UUID.randomUUID() + "-";
    }

    /** Drops what loads of a table have spooled and never committed. All that is ready must have been sent. */
    static void clear(Notes notes, TableName table) {
        notes.clear(kindOf(table));
    }

    /** Adds a letter, and a note to write once it has been sent. */
    void add(Letter letter, @Nullable Note effect) {
        letter.write(letters);
        if (effect != null) {
            Effects.write(effect, effects);
        }
        if (letters.size() >= FULL_BYTES) {
            Note full = chunk();
            awaitStored();
            storing = Futures.start("millrace-spool", () -> {
                notes.write(List.of(full));
                return true;
            });
        }
    }

    /** Waits for the chunk that is being stored while the next is filled. */
    void awaitStored() {
        Futures.join(storing);
    }

    /** The notes whose commit has some spools sent, in this order. */
    static List<Note> readying(List<Spool> spools, boolean receipts) {
        List<Note> changes = new ArrayList<>();
        ByteSink list = new ByteSink(256);
        for (Spool spool : spools) {
            spool.awaitStored();
            if (spool.letters.size() > 0) {
                changes.add(spool.chunk());
            }
            spool.names.forEach(name -> {
                Fields.put(spool.kind, list);
                Fields.put(name, list);
                list.put(receipts ? 1 : 0);
            });
        }
        if (list.size() > 0) {
            changes.add(new Note(READY, System.currentTimeMillis() + "-" + UUID.randomUUID(), list.toArray()));
        }
        return changes;
    }

    static boolean hasReady(Notes notes) {
        return notes.count(READY) > 0;
    }

    /** Sends all that has been committed. A chunk that is gone has been sent. */
    static void send(Notes notes, Consumer<List<Letter>> publisher) {
        notes.pages(READY, page -> page.forEach((ready, list) -> send(notes, ready, ByteBuffer.wrap(list), publisher)));
    }

    /** A commit takes as long as sending a chunk, so several are struck off together. */
    private static void send(Notes notes, String ready, ByteBuffer list, Consumer<List<Letter>> publisher) {
        record Chunk(String kind, String name, boolean receipts) {}
        List<Chunk> chunks = new ArrayList<>();
        while (list.hasRemaining()) {
            chunks.add(new Chunk(Fields.text(list), Fields.text(list), list.get() != 0));
        }
        boolean shelves = chunks.size() > CHUNKS_PER_COMMIT;
        int place = 0;
        for (List<Chunk> lot : Lists.pages(chunks, CHUNKS_PER_COMMIT)) {
            List<Note> struck = new ArrayList<>();
            List<Note> effects = new ArrayList<>();
            try {
                for (Chunk chunk : lot) {
                    notes.get(chunk.kind(), chunk.name())
                            .ifPresent(stored -> effects.addAll(send(
                                    notes, new Note(chunk.kind(), chunk.name(), stored), chunk.receipts(), publisher)));
                    struck.addAll(
                            List.of(Note.removal(chunk.kind(), chunk.name()), Note.removal(ENTERED, chunk.name())));
                    place++;
                }
                if (!shelves) {
                    struck.add(Note.removal(READY, ready));
                }
            } finally {
                // The place numbers the shelves, and is higher than any that an earlier try has filled.
                struck.addAll(shelves ? Effects.shelve(effects, place) : effects);
                notes.write(struck);
            }
        }
        if (shelves) {
            Effects.unshelve(notes);
            notes.write(List.of(Note.removal(READY, ready)));
        }
    }

    /** Returns the chunk's effects. */
    private static List<Note> send(Notes notes, Note stored, boolean receipts, Consumer<List<Letter>> publisher) {
        byte[] content = requireNonNull(stored.content());
        ByteBuffer chunk = ByteBuffer.wrap(content);
        List<Letter> letters = Letter.unpack(Fields.bytes(chunk));
        if (receipts) {
            enter(notes, stored.name(), letters);
        }
        try {
            publisher.accept(letters);
        } catch (RefusedLetterException refused) {
            // Otherwise each try would send the others once more.
            ByteSink rest = new ByteSink(1024);
            Fields.put(Letter.pack(refused.unsent()), rest);
            rest.put(content, chunk.position(), chunk.limit());
            notes.write(List.of(new Note(stored.kind(), stored.name(), rest.toArray())));
            throw refused;
        }
        return Effects.read(chunk);
    }

    /** Before they are sent, since a receipt may come at once, and only the first time. */
    private static void enter(Notes notes, String chunk, List<Letter> letters) {
        if (notes.get(ENTERED, chunk).isEmpty()) {
            List<Note> entries = new ReceiptBook(notes).expecting(letters);
            entries.add(Note.of(ENTERED, chunk, ""));
            notes.write(entries);
        }
    }

    private Note chunk() {
        ByteSink chunk = new ByteSink(Integer.BYTES + letters.size() + effects.size());
        Fields.putLength(letters.size(), chunk);
        chunk.put(letters.array(), 0, letters.size());
        chunk.put(effects.array(), 0, effects.size());
        letters.resize(0);
        effects.resize(0);
        names.add(load + names.size());
        return new Note(kind, names.get(names.size() - 1), chunk.array());
    }

    private static String kindOf(TableName table) {
        return "spool " + Digests.nameFor(table.name());
    }
}
