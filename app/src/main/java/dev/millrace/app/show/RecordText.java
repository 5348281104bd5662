package dev.millrace.app.show;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.engine.plan.Procedure;
import dev.millrace.sdk.batch.RawRecord;
import dev.millrace.sdk.batch.Recipe;
import dev.millrace.sdk.error.UsageException;
import dev.millrace.sdk.internal.Digests;
import dev.millrace.sdk.state.Reject;
import dev.millrace.sdk.state.StoredReject;
import dev.millrace.sdk.text.Ascii;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** A rejected record as text, in its file's own encoding. */
public record RecordText(StoredReject stored, Recipe recipe) {
    private static final int LONGEST = 64 << 10;
    private static final char UNREADABLE = '\uFFFD';

    public static RecordText of(StoredReject stored) {
        return new RecordText(
                stored, Procedure.parse(stored.reject().procedure()).recipe());
    }

    /** The same for a record that a mirror has rejected again, under a new id. */
    public static String digest(StoredReject stored) {
        RawRecord record = stored.reject().record();
        return Digests.nameFor(String.join(
                "\0",
                record.origin(),
                Long.toString(record.line()),
                Long.toString(record.offset()),
                Objects.toString(stored.reject().key()),
                new String(record.bytes(), ISO_8859_1)));
    }

    /** Its start. A sealed message shows nothing worth reading. */
    public Optional<String> readable() {
        byte[] bytes = stored.reject().record().bytes();
        return stored.reject().isDeadLetter() && Ascii.find(bytes, 0, bytes.length, 0, 0) < bytes.length
                ? Optional.empty()
                : Optional.of(new String(bytes, 0, Math.min(bytes.length, LONGEST), charset()));
    }

    public Object json(UnaryOperator<String> hiding) {
        Reject reject = stored.reject();
        byte[] bytes = reject.record().bytes();

        String place = reject.toString();
        return Json.object(
                "id",
                stored.id(),
                "digest",
                digest(stored),
                "time",
                stored.time(),
                "place",
                hiding.apply(place.substring(0, place.length() - reject.reason().length() - 2)),
                "reason",
                hiding.apply(reject.reason()),
                "header",
                new String(recipe.opening(), charset()),
                "record",
                readable().orElse(null),
                "bytes",
                bytes.length,
                "editable",
                isEditable(),
                "replayedBefore",
                stored.status() == StoredReject.Status.REPLAYED);
    }

    /** The bytes of a correction, which must say exactly what was typed. */
    public byte[] encode(String corrected) {
        if (!isEditable()) {
            throw new UsageException("This record cannot be corrected here. Use millrace rejects export and replay.");
        }
        if (corrected.indexOf(UNREADABLE) >= 0
                && !Arrays.equals(
                        new String(stored.reject().record().bytes(), charset()).getBytes(charset()),
                        stored.reject().record().bytes())) {
            throw new UsageException("The record still has " + UNREADABLE + " for bytes that are not " + charset()
                    + ". Type what they should be.");
        }
        if (!charset().newEncoder().canEncode(corrected)) {
            throw new UsageException(
                    "The record has a character that its file's encoding, " + charset() + ", lacks. Leave it out.");
        }
        return corrected.getBytes(charset());
    }

    private boolean isEditable() {
        return !stored.reject().isDeadLetter()
                && !recipe.encoding().isEmpty()
                && stored.reject().record().bytes().length <= LONGEST;
    }

    private Charset charset() {
        return recipe.encoding().isEmpty() ? UTF_8 : Charset.forName(recipe.encoding());
    }
}
