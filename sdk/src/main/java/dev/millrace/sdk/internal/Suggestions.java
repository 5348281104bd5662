package dev.millrace.sdk.internal;

import static java.util.stream.Collectors.joining;

import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;

/** Finds what a user probably meant to type. */
public final class Suggestions {
    private static final int MOST_LISTED = 20;

    private Suggestions() {}

    /** A sentence that offers the nearest valid name, or else lists the valid ones. */
    public static String forUnknown(String typed, Collection<String> valid) {
        if (valid.isEmpty()) {
            return "There are none to choose from.";
        }
        Optional<String> nearest = nearest(typed, valid);
        if (nearest.isPresent()) {
            return "Did you mean " + nearest.get() + "?";
        }
        String listed = valid.stream().limit(MOST_LISTED).collect(joining(", "));
        return "Choose from: " + listed + (valid.size() > MOST_LISTED ? ", ..." : ".");
    }

    /** The valid name that it is only a slip away from. */
    public static Optional<String> nearest(String typed, Collection<String> valid) {
        return valid.stream()
                .min(Comparator.comparingInt(name -> distance(typed, name)))
                .filter(name -> distance(typed, name) <= Math.max(1, (typed.length() + 1) / 3));
    }

    private static int distance(String first, String second) {
        String left = first.toLowerCase(Locale.ROOT);
        String right = second.toLowerCase(Locale.ROOT);
        // Letters that have changed places are one slip.
        if (!left.equals(right)
                && Arrays.equals(
                        left.chars().sorted().toArray(), right.chars().sorted().toArray())) {
            return 1;
        }
        int[] costs = IntStream.rangeClosed(0, right.length()).toArray();
        for (int i = 1; i <= left.length(); i++) {
            int diagonal = costs[0]++;
            for (int j = 1; j <= right.length(); j++) {
                int replaced = diagonal + (left.charAt(i - 1) == right.charAt(j - 1) ? 0 : 1);
                diagonal = costs[j];
                costs[j] = Math.min(replaced, Math.min(costs[j], costs[j - 1]) + 1);
            }
        }
        return costs[right.length()];
    }
}
