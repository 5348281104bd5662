package dev.millrace.sdk.internal;

import java.util.List;
import java.util.stream.IntStream;

/** Cuts lists up. */
public final class Lists {
    private Lists() {}

    /** Views of all its items, in order, with at most so many in each. */
    public static <T> List<List<T>> pages(List<T> items, int size) {
        return IntStream.iterate(0, from -> from < items.size(), from -> from + size)
                .mapToObj(from -> items.subList(from, from + Math.min(size, items.size() - from)))
                .toList();
    }
}
