package dev.millrace.engine.feed.poll;

import dev.millrace.sdk.batch.ByteSink;
import dev.millrace.sdk.internal.values.Fields;
import dev.millrace.sdk.state.Note;
import dev.millrace.sdk.state.Notes;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * The digests of an outbox's rows that have been delivered and may still be there, by key. Each change is a note of its
 * own, so that a delete and the next delivery can each commit theirs in either order. For one thread.
 */
final class Undeleted {
    private static final String KIND = "undeleted";
    private final Map<String, ByteBuffer> digests = new HashMap<>();
    // Of the notes that are stored, oldest first.
    private final List<String> names = new ArrayList<>();
    private long next;

    Undeleted(Notes notes) {
        notes.pages(
                KIND,
                page -> page.forEach((name, content) -> {
                    names.add(name);
                    next = Long.parseLong("0" + name.substring(KIND.length())) + 1;
                    for (ByteBuffer in = ByteBuffer.wrap(content); in.hasRemaining(); ) {
                        digests.put(Fields.text(in), ByteBuffer.wrap(Fields.bytes(in)));
                    }
                }));
    }

    /** They may be removed from. {@link #restate} then says what is left. */
    Map<String, ByteBuffer> digests() {
        return digests;
    }

    /** Returns the note to commit with these rows. */
    Note add(Map<String, ByteBuffer> delivered) {
        digests.putAll(delivered);
        return note(delivered);
    }

    /** The changes that replace all notes so far with one for the rows that are left. */
    List<Note> restate() {
        List<Note> changes = new ArrayList<>();
        names.forEach(name -> changes.add(Note.removal(KIND, name)));
        names.clear();
        if (!digests.isEmpty()) {
            changes.add(note(digests));
        }
        return changes;
    }

    @SuppressWarnings("ByteBufferBackingArray") // Each digest wraps a whole array.
    private Note note(Map<String, ByteBuffer> rows) {
        ByteSink out = new ByteSink(32 * rows.size());
        rows.forEach((key, digest) -> {
            Fields.put(key, out);
            Fields.put(digest.array(), out);
        });
        String name = KIND + String.format(Locale.ROOT, "%018d", next++);
        names.add(name);
        return new Note(KIND, name, out.toArray());
    }
}
