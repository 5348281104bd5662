package dev.millrace.app.show;

import dev.millrace.app.terminal.Terminal;
import dev.millrace.engine.run.Caveats;
import dev.millrace.sdk.internal.Lists;
import dev.millrace.sdk.structure.Caveat;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** How new tables differ from their source, for people. */
public final class CaveatList {
    private static final int NAMES_SHOWN = 8;

    private CaveatList() {}

    /** A caveat and its table, which is empty for one about the whole database. */
    record Item(String table, Caveat caveat) {
        String place() {
            return table + (table.isEmpty() || caveat.name().isEmpty() ? "" : ".") + caveat.name();
        }
    }

    public static List<Item> items(Caveats caveats) {
        List<Item> items = new ArrayList<>();
        caveats.others().forEach(caveat -> items.add(new Item("", caveat)));
        caveats.tables().forEach((table, own) -> own.forEach(caveat -> items.add(new Item(table.toString(), caveat))));
        return items;
    }

    /** A heading for each fate, and under it a line for each kind and reason. */
    public static List<String> lines(Caveats caveats) {
        Map<Caveat.Fate, Map<String, List<String>>> grouped = new TreeMap<>();
        for (Item item : items(caveats)) {
            Caveat caveat = item.caveat();
            grouped.computeIfAbsent(caveat.fate(), fate -> new TreeMap<>())
                    .computeIfAbsent(
                            caveat.kind() + (caveat.reason().isEmpty() ? "" : " (" + caveat.reason() + ")"),
                            line -> new ArrayList<>())
                    .add(item.place());
        }
        List<String> lines = new ArrayList<>();
        grouped.forEach((fate, groups) -> {
            lines.add(heading(fate));
            groups.forEach((what, places) ->
                    lines.add(Terminal.printable(("  " + what + ": " + abridged(places)).replaceFirst(": $", ""))));
        });
        return lines;
    }

    private static String heading(Caveat.Fate fate) {
        return switch (fate) {
            case BROKEN -> "Broken by rows that were loaded:";
            case NOT_CARRIED -> "Not carried over:";
            case CHANGED -> "Carried over with a change:";
        };
    }

    private static String abridged(List<String> places) {
        return Lists.abridge(places, NAMES_SHOWN) + (places.size() > NAMES_SHOWN ? ", which --json lists" : "");
    }
}
