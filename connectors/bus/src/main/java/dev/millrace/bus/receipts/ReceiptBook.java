package dev.millrace.bus.receipts;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.millrace.bus.broker.Arrival;
import dev.millrace.bus.broker.Broker;
import dev.millrace.bus.broker.Letter;
import dev.millrace.bus.envelope.BadMessageException;
import dev.millrace.bus.envelope.Envelopes;
import dev.millrace.bus.json.Members;
import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.state.Note;
import dev.millrace.sdk.state.Notes;
import dev.millrace.sdk.target.Receipts;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A sender's record of its messages' outcomes. Hearing a receipt twice changes nothing, so anyone may collect them. */
public record ReceiptBook(Notes notes) {
    private static final String BOOK = "receipts";
    private static final String QUEUE = "queue";
    private static final String SENT = "sent";
    private static final String POSITION = "position";
    private static final String OUTSTANDING = "outstanding";
    private static final String PENDING = "pending";
    private static final String FAILED = "failed";
    private static final int EXAMPLES = 5;

    /** The queue that its receipts come to; empty if it has never asked for any. */
    public Optional<String> queue() {
        return notes.text(BOOK, QUEUE);
    }

    /** The same, which it chooses now if need be. */
    public String openQueue() {
        return queue().orElseGet(() -> {
            notes.init(Note.of(
                    BOOK,
                    QUEUE,
                    Replies.QUEUE_PREFIX + UUID.randomUUID().toString().replace("-", "")));
            return queue().orElseThrow();
        });
    }

    public String position() {
        return notes.text(BOOK, POSITION).orElse("");
    }

    /** The notes that enter letters as sent. */
    public List<Note> expecting(List<Letter> letters) {
        List<Note> changes = new ArrayList<>(List.of(Note.of(BOOK, SENT, Long.toString(sent() + letters.size()))));
        letters.forEach(
                letter -> changes.add(Note.of(OUTSTANDING, letter.delivery(), letter.name() + " " + letter.key())));
        return changes;
    }

    /** Enters the receipts that have come. */
    public void collect(Broker.Reader reader, boolean all, Envelopes envelopes, Consumer<String> notices) {
        if (all) {
            reader.markEnd();
        }
        while (true) {
            boolean waits = all && !reader.isAtEnd();
            List<Arrival> arrivals = reader.poll(Duration.ofMillis(waits ? 200 : 0));
            if (arrivals.isEmpty() && !waits) {
                return;
            }
            Map<String, String> outcomes = new LinkedHashMap<>();
            for (Arrival arrival : arrivals) {
                try {
                    Members.texts(envelopes.open(arrival.letter().body()).value())
                            .forEach((id, outcome) -> outcomes.merge(
                                    id,
                                    outcome,
                                    (old, later) ->
                                            later.startsWith("PENDING") && !old.startsWith("PENDING") ? old : later));
                } catch (BadMessageException unreadable) {
                    notices.accept("A message of receipts was dropped, because " + unreadable.getMessage() + ".");
                } catch (Envelopes.LockedException unknown) {
                    throw new MillraceException(
                            "A message of receipts cannot be read: " + unknown.getMessage() + ".", unknown);
                }
            }
            List<Note> changes = entries(outcomes);
            changes.add(Note.of(BOOK, POSITION, reader.position(arrivals)));
            notes.write(changes);
            reader.acknowledge(arrivals);
        }
    }

    public Receipts summary() {
        long outstanding = notes.count(OUTSTANDING);
        long failed = notes.count(FAILED);
        List<String> examples = Stream.of(FAILED, PENDING)
                .flatMap(kind -> notes.after(kind, "", EXAMPLES).values().stream())
                .map(text -> new String(text, UTF_8))
                .toList();
        return new Receipts(sent() - outstanding - failed, failed, outstanding, notes.count(PENDING), examples);
    }

    /** A failure stands until a replay of its dead letter succeeds. */
    private List<Note> entries(Map<String, String> outcomes) {
        List<Note> changes = new ArrayList<>();
        notes.get(FAILED, outcomes.keySet()).keySet().stream()
                .filter(id -> requireNonNull(outcomes.get(id)).startsWith("SUCCESS"))
                .forEach(id -> changes.add(Note.removal(FAILED, id)));
        notes.get(OUTSTANDING, outcomes.keySet()).forEach((id, label) -> {
            String[] outcome = (outcomes.get(id) + " ").split(" ", 2);
            String line =
                    new String(label, UTF_8) + ": " + outcome[0].toLowerCase(Locale.ROOT) + ": " + outcome[1].strip();
            if (outcome[0].equals("PENDING")) {
                changes.add(Note.of(PENDING, id, line));
                return;
            }
            changes.addAll(List.of(Note.removal(OUTSTANDING, id), Note.removal(PENDING, id)));
            if (!outcome[0].equals("SUCCESS")) {
                changes.add(Note.of(FAILED, id, line));
            }
        });
        return changes;
    }

    private long sent() {
        return notes.text(BOOK, SENT).map(Long::parseLong).orElse(0L);
    }
}
