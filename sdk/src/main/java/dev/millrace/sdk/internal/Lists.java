package dev.millrace.sdk.internal;

import static java.util.stream.Collectors.joining;

import java.util.Collection;
import java.util.List;
import java.util.stream.IntStream;

/** Cuts lists up, or short. */
public final class Lists {
    private Lists() {}

    /** Views of all its items, in order, with at most so many in each. */
    public static <T> List<List<T>> pages(List<T> items, int size) {
        return IntStream.iterate(0, from -> from < items.size(), from -> from + size)
                .mapToObj(from -> items.subList(from, from + Math.min(size, items.size() - from)))
                .toList();
    }

    /** The first few items for a sentence, and how many more there are. */
    public static String abridge(Collection<?> items, int most) {
        return items.stream().limit(most).map(String::valueOf).collect(joining(", "))
                + (items.size() > most ? " and " + (items.size() - most) + " more" : "");
    }
}
