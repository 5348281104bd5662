package dev.millrace.file.csv;

import dev.millrace.file.disk.Fingerprint;
import dev.millrace.file.disk.TextFile;
import dev.millrace.sdk.error.MillraceException;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The survey and fingerprint of a file, taken only as far as they are needed. Keeping just ahead of the readers lets a
 * load start at once, and reads a file that is larger than the page cache from the disk only once. Threads may share it.
 */
final class RunningSurvey {
    private static final int STEP_BYTES = 4 << 20;

    private final TextFile file;
    private final Portion data;
    private final Surveyor surveyor;
    private final Fingerprint fingerprint = new Fingerprint();
    private long offset;
    private @Nullable Survey whole;
    private @Nullable MillraceException refusal;
    private volatile long estimatedRecords;

    RunningSurvey(TextFile file, Layout layout, long splitBytes) {
        this.file = file;
        data = layout.data();
        surveyor = new Surveyor(file, layout, data, splitBytes);
    }

    /** The file's portions, each found when it is asked for. */
    Stream<Portion> portions() {
        return IntStream.iterate(0, index -> index + 1)
                .mapToObj(this::portion)
                .takeWhile(Optional::isPresent)
                .map(Optional::orElseThrow);
    }

    /** Exact once the survey is complete. */
    long estimatedRecords() {
        return estimatedRecords;
    }

    synchronized Survey whole() {
        while (whole == null) {
            step();
        }
        return whole;
    }

    synchronized String fingerprint() {
        whole();
        return fingerprint.text();
    }

    private synchronized Optional<Portion> portion(int index) {
        while (whole == null && surveyor.settled() <= index) {
            step();
        }
        return whole == null || index < whole.portions().size()
                ? Optional.of(surveyor.portion(index))
                : Optional.empty();
    }

    private void step() {
        // The surveyor cannot go on from a block that it refused.
        if (refusal != null) {
            throw refusal;
        }
        if (offset < data.from()) {
            file.stream(offset, data.from(), this::advance);
        }
        file.stream(offset, Math.min(offset + STEP_BYTES, file.size()), (block, length) -> {
            try {
                surveyor.accept(block, length);
            } catch (MillraceException tooLong) {
                refusal = tooLong;
                throw tooLong;
            }
            advance(block, length);
        });
        whole = offset == file.size() ? surveyor.finish() : null;
        estimatedRecords = whole != null
                ? whole.records()
                : Math.round((double) surveyor.records() / (offset - data.from()) * (file.size() - data.from()));
    }

    private void advance(byte[] block, int length) {
        fingerprint.accept(block, length);
        offset += length;
    }
}
