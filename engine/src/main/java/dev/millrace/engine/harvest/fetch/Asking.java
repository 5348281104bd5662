package dev.millrace.engine.harvest.fetch;

import dev.millrace.sdk.batch.Batch;
import dev.millrace.sdk.internal.Lists;
import dev.millrace.sdk.schema.Kind;
import dev.millrace.sdk.source.Lookup;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Asks a source for many keys at once, and gives each what a query for it alone would. A database may match text loosely,
 * so keys that look alike, or whose likeness only it can judge, are asked for apart. A row that is not clearly one key's has the keys asked for in halves.
 *
 * @param columns where the relation's columns are among the tap's; unused if the lookup takes one key
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record Asking(Tap tap, Lookup lookup, int[] columns, List<Kind> kinds) implements Finder {
    @Override
    public void find(List<List<String>> keys, Brood.Builder brood) {
        List<Integer> together = new ArrayList<>();
        for (int place = 0; place < keys.size(); place++) {
            if (lookup.foldsLetters() && !Keys.isPlain(keys.get(place))) {
                find(keys, List.of(place), brood);
            } else {
                together.add(place);
            }
        }
        for (List<Integer> page : Lists.pages(together, lookup.mostKeys())) {
            find(keys, page, brood);
        }
    }

    @Override
    public void stream(List<String> key, Consumer<Rows> consumer) {
        tap.shelve(emitter -> lookup.read(List.of(key), emitter), new AtomicLong(Long.MAX_VALUE), consumer);
    }

    private void find(List<List<String>> keys, List<Integer> places, Brood.Builder brood) {
        if (places.size() == 1) {
            tap.read(emitter -> lookup.read(List.of(keys.get(places.get(0))), emitter), batch -> {
                brood.spend(batch);
                IntStream.range(0, batch.size()).forEach(row -> brood.add(places.get(0), batch, row));
            });
            return;
        }
        for (List<Integer> left = places; !left.isEmpty(); ) {
            Map<List<String>, Integer> asked = new LinkedHashMap<>(2 * left.size());
            left = left.stream()
                    .filter(place -> asked.putIfAbsent(Keys.loose(keys.get(place), kinds), place) != null)
                    .toList();
            List<Integer> round = List.copyOf(asked.values());
            if (round.size() == 1) {
                find(keys, round, brood);
            } else if (!ask(round.stream().map(keys::get).toList(), asked, brood)) {
                find(keys, round.subList(0, round.size() / 2), brood);
                find(keys, round.subList(round.size() / 2, round.size()), brood);
            }
        }
    }

    /** Adds nothing, and returns false, if a row is like none of the keys. */
    private boolean ask(List<List<String>> keys, Map<List<String>, Integer> places, Brood.Builder brood) {
        int before = brood.size();
        AtomicBoolean placed = new AtomicBoolean(true);
        tap.read(emitter -> lookup.read(keys, emitter), batch -> {
            brood.spend(batch);
            if (!place(batch, places, brood)) {
                placed.set(false);
            }
        });
        if (!placed.get()) {
            brood.truncate(before);
        }
        return placed.get();
    }

    private boolean place(Batch batch, Map<List<String>, Integer> places, Brood.Builder brood) {
        int place = -1;
        for (int row = 0; row < batch.size(); row++) {
            if (row == 0 || !repeats(batch, row)) {
                List<String> key = Keys.of(batch, row, columns);
                place = key == null || (lookup.foldsLetters() && !Keys.isPlain(key))
                        ? -1
                        : places.getOrDefault(Keys.loose(key, kinds), -1);
                if (place < 0) {
                    return false;
                }
            }
            brood.add(place, batch, row);
        }
        return true;
    }

    private boolean repeats(Batch batch, int row) {
        for (int column : columns) {
            if (!batch.column(column).same(row, batch.column(column), row - 1)) {
                return false;
            }
        }
        return true;
    }
}
