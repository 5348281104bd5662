package dev.millrace.file.decode;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** The latest pages and idle decoders of all of a source's files, within one budget. Threads may share it. */
public final class PageCache implements AutoCloseable {
    static final int PAGE_BYTES = 128 << 10;

    private static final int MAX_CURSORS = 16;

    private final long capacity;
    private final Map<Key, Page> pages = new LinkedHashMap<>();
    private final Deque<byte[]> blanks = new ArrayDeque<>();
    private final Deque<Decoded.Cursor> cursors = new ArrayDeque<>();

    private record Key(Decoded owner, long page) {}

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Page(byte[] bytes, int length) {}

    public PageCache(long bytes) {
        capacity = Math.max(2, bytes / PAGE_BYTES);
    }

    /** Copies from an offset to the end of its page at most, and returns the count, or -1 if the page is not here. */
    synchronized int copy(Decoded owner, long offset, byte[] into, int at, int length) {
        Page page = pages.get(new Key(owner, offset / PAGE_BYTES));
        if (page == null) {
            return -1;
        }
        int start = (int) (offset % PAGE_BYTES);
        int count = Math.max(0, Math.min(length, page.length() - start));
        System.arraycopy(page.bytes(), start, into, at, count);
        return count;
    }

    /** Pages live long enough to be costly as garbage, so they are used again. */
    synchronized byte[] blankPage() {
        return blanks.isEmpty() ? new byte[PAGE_BYTES] : blanks.pop();
    }

    synchronized void keep(Decoded owner, long page, byte[] bytes, int length) {
        pages.put(new Key(owner, page), new Page(bytes, length));
        if (pages.size() > capacity) {
            blanks.push(requireNonNull(pages.remove(pages.keySet().iterator().next()))
                    .bytes());
        }
    }

    /** Takes out the decoder that is nearest before a page. */
    synchronized Optional<Decoded.Cursor> takeCursor(Decoded owner, long page) {
        Optional<Decoded.Cursor> nearest = cursors.stream()
                .filter(cursor -> cursor.owner().equals(owner) && cursor.page() <= page)
                .max(Comparator.comparingLong(Decoded.Cursor::page));
        nearest.ifPresent(cursors::remove);
        return nearest;
    }

    synchronized void keepCursor(Decoded.Cursor cursor) {
        cursors.addLast(cursor);
        if (cursors.size() > MAX_CURSORS) {
            cursors.removeFirst().close();
        }
    }

    @Override
    public synchronized void close() {
        cursors.forEach(Decoded.Cursor::close);
        cursors.clear();
        pages.clear();
    }
}
