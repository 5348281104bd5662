package dev.millrace.engine.verify.sort;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;

/** Sorts records by their unsigned bytes, in temporary files once they outgrow a budget. Threads may add at once. */
public final class Sorter implements AutoCloseable {
    private static final int BYTES_PER_RECORD = 32;
    private static final int MAX_MERGED = 64;

    private final long budget;
    private final List<byte[]> held = new ArrayList<>();
    // A file of each level is made by merging a full set of the level before, which keeps few files open.
    private final List<List<SortedFile>> levels = new ArrayList<>();
    private long heldBytes;
    private int longest;

    /** A sorter that uses about this many bytes of heap. */
    public Sorter(long budget) {
        this.budget = budget;
    }

    public synchronized void add(byte[] record) {
        held.add(record);
        heldBytes += record.length + BYTES_PER_RECORD;
        longest = Math.max(longest, record.length);
        if (heldBytes > budget) {
            SortedFile file = SortedFile.of(sortHeld());
            held.clear();
            heldBytes = 0;
            keep(file, 0);
        }
    }

    /** Every record, in order. Nothing may be added afterwards, and only the latest iterator may be used. */
    public synchronized Iterator<byte[]> sorted() {
        List<Iterator<byte[]>> parts = new ArrayList<>(List.of(sortHeld()));
        levels.forEach(files -> files.forEach(file -> parts.add(file.read())));
        return parts.size() == 1 ? parts.get(0) : new Merger(parts);
    }

    @Override
    public synchronized void close() {
        held.clear();
        levels.forEach(files -> files.forEach(SortedFile::close));
    }

    private Iterator<byte[]> sortHeld() {
        held.sort(Arrays::compareUnsigned);
        return held.iterator();
    }

    private void keep(SortedFile file, int level) {
        if (level == levels.size()) {
            levels.add(new ArrayList<>());
        }
        List<SortedFile> files = levels.get(level);
        files.add(file);
        // A merge holds a buffer and a record of each file.
        long affordable = budget / (SortedFile.BUFFER_BYTES + longest);
        if (files.size() >= Math.max(2, Math.min(affordable, MAX_MERGED))) {
            SortedFile merged = SortedFile.of(
                    new Merger(files.stream().map(SortedFile::read).toList()));
            files.forEach(SortedFile::close);
            files.clear();
            keep(merged, level + 1);
        }
    }
}
