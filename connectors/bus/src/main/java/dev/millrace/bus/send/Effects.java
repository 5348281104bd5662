package dev.millrace.bus.send;

import dev.millrace.sdk.batch.ByteSink;
import dev.millrace.sdk.internal.values.Fields;
import dev.millrace.sdk.state.Note;
import dev.millrace.sdk.state.Notes;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;

/**
 * The notes to write once letters have been sent. Their names are hashes, so each commit of a large load would rewrite most of the
 * notes' index. Such a load first shelves them by how their names start, and then writes them shelf by shelf.
 */
final class Effects {
    private static final String SHELVED = "shelved";
    private static final int NAME_START = 2;
    private static final int SHELVES_PER_READ = 64;
    private static final int NOTES_PER_COMMIT = 20_000;

    private Effects() {}

    static void write(Note effect, ByteSink out) {
        Fields.put(effect.kind(), out);
        Fields.put(effect.name(), out);
        Fields.put(effect.content(), out);
    }

    static List<Note> read(ByteBuffer in) {
        List<Note> effects = new ArrayList<>();
        while (in.hasRemaining()) {
            effects.add(new Note(Fields.text(in), Fields.text(in), Fields.take(in)));
        }
        return effects;
    }

    /** The notes that keep some effects for {@link #unshelve}, which takes those with a lower number first. */
    static List<Note> shelve(List<Note> effects, int number) {
        Map<String, ByteSink> shelves = new HashMap<>();
        effects.forEach(effect -> write(
                effect, shelves.computeIfAbsent(effect.name().substring(0, NAME_START), start -> new ByteSink(1024))));
        String suffix = HexFormat.of().toHexDigits(number);
        return shelves.entrySet().stream()
                .map(shelf -> new Note(
                        SHELVED, shelf.getKey() + suffix, shelf.getValue().toArray()))
                .toList();
    }

    static void unshelve(Notes notes) {
        List<Note> changes = new ArrayList<>();
        String last = "";
        Map<String, byte[]> shelves = notes.after(SHELVED, last, SHELVES_PER_READ);
        while (!shelves.isEmpty()) {
            for (Map.Entry<String, byte[]> shelf : shelves.entrySet()) {
                last = shelf.getKey();
                changes.addAll(read(ByteBuffer.wrap(shelf.getValue())));
                changes.add(Note.removal(SHELVED, last));
            }
            if (changes.size() >= NOTES_PER_COMMIT) {
                notes.write(changes);
                changes.clear();
            }
            shelves = notes.after(SHELVED, last, SHELVES_PER_READ);
        }
        notes.write(changes);
    }
}
