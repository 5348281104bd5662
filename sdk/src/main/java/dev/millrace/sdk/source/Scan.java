package dev.millrace.sdk.source;

import dev.millrace.sdk.batch.Batch;
import dev.millrace.sdk.batch.RawRecord;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The planned reading of one table. Several threads call it at once. */
public interface Scan {
    /** One of unknown size that can only be read from its start to its end. */
    static Scan inOnePiece(Consumer<Emitter> reading) {
        return inOnePiece(0, reading);
    }

    /** The same, of about so many rows. */
    static Scan inOnePiece(long rows, Consumer<Emitter> reading) {
        return new Scan() {
            @Override
            public Stream<Split> splits() {
                return Stream.of(new Split("1;all"));
            }

            @Override
            public long estimatedRows() {
                return rows;
            }

            @Override
            public void read(Split split, Emitter emitter) {
                reading.accept(emitter);
            }
        };
    }

    /**
     * Splits that together hold every row once, in the source's order. About 8 MB each works best. The engine takes them
     * one at a time as readers fall free, so they may be found lazily.
     */
    Stream<Split> splits();

    /** Roughly how many rows the splits hold, for the progress bar; 0 if unknown. It must answer at once. */
    long estimatedRows();

    /** Whether it is known to have so few rows that setting a load up costs more than they do. */
    default boolean isSmall() {
        return estimatedRows() > 0 && estimatedRows() < 10_000;
    }

    /**
     * Emits every row of a split, in order. Returning means that the split is complete, so any failure must be thrown.
     *
     * @throws SchemaChangedException if a value does not fit a guessed type
     */
    void read(Split split, Emitter emitter);

    /** Text that is equal, for equal requests, only if the splits and rows are. It lets an interrupted load resume. */
    default Optional<String> version() {
        return Optional.empty();
    }

    /**
     * Names the content that was read, wherever it is kept, so that an append can tell what it has had. It leaves out
     * what is in {@link ScanRequest#loaded}, and is asked after all is read.
     */
    default Set<String> fingerprints() {
        return Set.of();
    }

    /** How many records were left out because {@link ScanRequest#loaded} covers them. */
    default long alreadyLoaded() {
        return 0;
    }

    /**
     * Finds the raw form of rows that were refused after they had been emitted. For any that it leaves out, the engine
     * keeps the values instead.
     *
     * @param locators as given to {@link Batch#endRow}, in rising order
     */
    default Map<Long, RawRecord> recall(List<Long> locators) {
        return Map.of();
    }

    /** How one of the request's columns stores values. It is asked when the table is compared with another. */
    default StoredForm storedForm(int column) {
        return StoredForm.PLAIN;
    }

    /** Hashes these rows without decoding them, if the source can do that in this place. */
    default Optional<RowHasher> hasher(RowHasher.Place place) {
        return Optional.empty();
    }

    /** Present if other processes can read the splits just as this one would, for as long as its source is open. */
    default Optional<Handover> handover() {
        return Optional.empty();
    }

    /** Hears that another process has read a split, with so many rows. */
    default void readElsewhere(Split split, long rows) {}
}
