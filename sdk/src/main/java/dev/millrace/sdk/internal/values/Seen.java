package dev.millrace.sdk.internal.values;

import static java.util.Objects.requireNonNull;

import dev.millrace.sdk.internal.Digests;
import dev.millrace.sdk.state.Note;
import dev.millrace.sdk.state.Notes;
import dev.millrace.sdk.text.Ascii;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A set of ids in a flow's notes. Ids that differ only in a number at their end share a bitmap, so counters take little
 * room. For one thread.
 */
public final class Seen {
    private static final int PAGE_BITS = 9;
    private static final int MOST_DIGITS = 18;

    private final Notes notes;
    private final String kind;
    private final Map<Page, BitSet> pages = new HashMap<>();
    private final Set<Page> changed = new HashSet<>();
    private String lastId = "";
    private Place last = Place.of("");

    /** The ids that have a prefix and then a number in one range. One without a number is on page -1. */
    private record Page(String prefix, long index) {
        String name() {
            return Digests.nameFor(index + " " + prefix);
        }
    }

    private record Place(Page page, int bit) {
        static Place of(String id) {
            int start = id.length();
            while (start > 0
                    && id.length() - start < MOST_DIGITS
                    && Ascii.isDigit((byte) Math.min(id.charAt(start - 1), 127))) {
                start--;
            }
            // Leading zeros belong to the prefix, so that 07 is not 7.
            while (start < id.length() - 1 && id.charAt(start) == '0') {
                start++;
            }
            if (start == id.length()) {
                return new Place(new Page(id, -1), 0);
            }
            long number = Long.parseLong(id, start, id.length(), 10);
            return new Place(
                    new Page(id.substring(0, start), number >> PAGE_BITS), (int) (number & ((1 << PAGE_BITS) - 1)));
        }
    }

    public Seen(Notes notes, String kind) {
        this.notes = notes;
        this.kind = kind;
    }

    /** Looks up at once the ids that are about to be asked for. */
    public void expect(Stream<String> ids) {
        Map<String, Page> wanted = ids.map(id -> Place.of(id).page())
                .distinct()
                .filter(page -> !pages.containsKey(page))
                .collect(Collectors.toMap(Page::name, page -> page));
        Map<String, byte[]> stored = notes.get(kind, wanted.keySet());
        wanted.forEach((name, page) -> pages.put(page, BitSet.valueOf(stored.getOrDefault(name, new byte[0]))));
    }

    public boolean contains(String id) {
        Place place = place(id);
        return bits(place, id).get(place.bit());
    }

    public void add(String id) {
        Place place = place(id);
        bits(place, id).set(place.bit());
        changed.add(place.page());
    }

    /** What has been added since the last call. It is forgotten here, and so counts only if it is committed. */
    public List<Note> takeChanges() {
        List<Note> changes = changed.stream()
                .map(page -> new Note(
                        kind, page.name(), requireNonNull(pages.get(page)).toByteArray()))
                .toList();
        changed.clear();
        pages.clear();
        return changes;
    }

    /** An id is mostly added right after it is asked for. */
    private Place place(String id) {
        if (!id.equals(lastId)) {
            lastId = id;
            last = Place.of(id);
        }
        return last;
    }

    private BitSet bits(Place place, String id) {
        if (!pages.containsKey(place.page())) {
            expect(Stream.of(id));
        }
        return requireNonNull(pages.get(place.page()));
    }
}
