package dev.millrace.engine.cursor;

import dev.millrace.sdk.batch.Batch;
import dev.millrace.sdk.batch.RawRecord;
import dev.millrace.sdk.state.Reject;
import dev.millrace.sdk.text.TextCodec;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The rejects that earlier runs left with a table, and what one scan has seen of their rows. Threads may share it. */
final class KnownRejects {
    private final Set<String> keys = new HashSet<>();
    private final Set<Identity> records = new HashSet<>();
    private final Set<String> rewritten = ConcurrentHashMap.newKeySet();
    private final Set<String> unchanged = ConcurrentHashMap.newKeySet();

    private record Identity(@Nullable String key, UUID content) {
        Identity(Reject reject) {
            this(
                    reject.key() == null ? null : Reject.storedKey(reject.key()),
                    UUID.nameUUIDFromBytes(reject.record().bytes()));
        }
    }

    /** For the thread that loads them, before any other has it. */
    void add(Reject reject) {
        records.add(new Identity(reject));
        if (reject.key() != null) {
            keys.add(reject.key());
        }
    }

    boolean isEmpty() {
        return records.isEmpty();
    }

    boolean hasKeys() {
        return !keys.isEmpty();
    }

    /** Notes that a row is being written, given a batch of keys alone. */
    void seeWritten(Batch batch, int row) {
        known(batch, row).ifPresent(rewritten::add);
    }

    /** Notes that a row is as it was, and says whether it is a reject. */
    boolean seeKept(Batch batch, int row) {
        Optional<String> key = known(batch, row);
        key.ifPresent(unchanged::add);
        return key.isPresent();
    }

    boolean repeats(Reject reject) {
        Identity identity = new Identity(reject);
        boolean repeats = records.contains(identity);
        if (repeats && identity.key() != null) {
            unchanged.add(identity.key());
        }
        return repeats;
    }

    /** The keys whose rejects are out of date. If every key was seen, the rows of the others have gone. */
    Set<String> overtaken(boolean sawEveryKey) {
        Set<String> overtaken = new HashSet<>(sawEveryKey ? keys : rewritten);
        overtaken.removeAll(unchanged);
        return overtaken;
    }

    private Optional<String> known(Batch batch, int row) {
        return hasKeys()
                ? Optional.of(Reject.storedKey(RawRecord.line(TextCodec.texts(batch, row))))
                        .filter(keys::contains)
                : Optional.empty();
    }
}
